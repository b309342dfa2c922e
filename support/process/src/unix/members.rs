//! Who belongs to a tree?
//!
//! One signal reaches a whole process *group*, but members leave it all the time: `timeout` makes
//! a group of its own, and a server that is itself a host makes whole sessions. So we read the
//! process table, and take the session's members and all their descendants.
//!
//! Zombies do not count. They are dead already, and in a container whose first process reaps
//! nobody they stay in the table for ever.

use std::collections::HashSet;
use std::fs;
use std::process::{Command, Stdio};

use libc::pid_t;

use super::sys;

#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) id: pid_t,
    pub(super) group: pid_t,
    parent: pid_t,
    session: pid_t,
    /// An id can be reused, but not by a process that started at the same time.
    started: String,
}

#[derive(Debug)]
pub(super) struct Members {
    session: pid_t,
    seen: HashSet<(pid_t, String)>,
}

impl Members {
    pub(super) fn of(session: pid_t) -> Self {
        Self { session, seen: HashSet::new() }
    }

    pub(super) fn alive(&mut self) -> Vec<Entry> {
        self.select(if cfg!(target_os = "linux") { from_proc() } else { from_ps() })
    }

    fn select(&mut self, mut others: Vec<Entry>) -> Vec<Entry> {
        let mut members = Vec::new();
        let mut ids = HashSet::new();
        loop {
            let belongs = |entry: &mut Entry| {
                entry.session == self.session
                    || ids.contains(&entry.parent)
                    || self.seen.contains(&(entry.id, entry.started.clone()))
            };
            let generation: Vec<Entry> = others.extract_if(.., belongs).collect();
            if generation.is_empty() {
                self.seen = members.iter().map(|m: &Entry| (m.id, m.started.clone())).collect();
                return members;
            }
            ids.extend(generation.iter().map(|entry| entry.id));
            members.extend(generation);
        }
    }
}

fn from_proc() -> Vec<Entry> {
    let read = |folder: fs::DirEntry| {
        let id = folder.file_name().to_str()?.parse().ok()?;
        parse_stat(id, &String::from_utf8_lossy(&fs::read(folder.path().join("stat")).ok()?))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// `ID (NAME) STATE PARENT GROUP SESSION ...`, where the name may hold anything, even `) `.
fn parse_stat(id: pid_t, stat: &str) -> Option<Entry> {
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let number = |index: usize| fields.get(index)?.parse().ok();
    // A process whose first thread has ended shows as a zombie while its other threads run.
    let is_dead = matches!(fields[0], "Z" | "X") && number(17)? <= 1;
    let started = (*fields.get(19)?).to_owned();
    (!is_dead).then_some(Entry {
        id,
        parent: number(1)?,
        group: number(2)?,
        session: number(3)?,
        started,
    })
}

/// macOS has no `/proc`.
fn from_ps() -> Vec<Entry> {
    let columns = ["pid=", "ppid=", "pgid=", "stat=", "lstart="].map(|column| ["-o", column]);
    let mut ps = Command::new("/bin/ps");
    let Ok(output) = ps.arg("-A").args(columns.concat()).stdin(Stdio::null()).output() else {
        return Vec::new();
    };
    let parse = |line: &str| {
        let mut words = line.split_whitespace();
        let mut number = || words.next()?.parse().ok();
        let (id, parent, group) = (number()?, number()?, number()?);
        words.next().filter(|state| !state.starts_with('Z'))?;
        Some(Entry { id, parent, group, session: sys::session_of(id)?, started: words.collect() })
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: pid_t, parent: pid_t, session: pid_t, started: &str) -> Entry {
        Entry { id, parent, group: id, session, started: started.into() }
    }

    fn ids(entries: &[Entry]) -> Vec<pid_t> {
        entries.iter().map(|entry| entry.id).collect()
    }

    #[test]
    fn an_orphan_is_remembered_but_a_stranger_with_its_number_is_not() {
        let mut members = Members::of(10);
        let whole = vec![entry(12, 11, 11, "c"), entry(11, 10, 11, "b"), entry(10, 1, 10, "a")];
        assert_eq!(ids(&members.select(whole)), [10, 11, 12]);

        let later = vec![entry(11, 1, 11, "much later"), entry(12, 1, 11, "c")];
        assert_eq!(ids(&members.select(later)), [12]);
    }

    #[test]
    fn a_zombie_is_not_waited_for_whatever_it_is_called() {
        let stat =
            |state| format!("7 (a) S 9 (b) {state} 1 7 5 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 42 0");
        assert_eq!(parse_stat(7, &stat("S")), Some(entry(7, 1, 5, "42")));
        assert_eq!(parse_stat(7, &stat("Z")), None);
    }

    #[test]
    #[cfg_attr(target_os = "linux", ignore = "needs /bin/ps, which only other systems rely on")]
    fn ps_knows_our_parent() {
        let ours = from_ps().into_iter().find(|entry| entry.id as u32 == std::process::id());
        assert_eq!(ours.unwrap().parent as u32, std::os::unix::process::parent_id());
    }
}
