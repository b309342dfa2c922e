//! A tripwire, where there is no wall. A server, or a command that was approved, has the whole
//! workspace. So it can change files that later run *outside*, such as git's hooks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::PathBuf;

/// How some files stood when it was set.
#[derive(Debug)]
pub(crate) struct Tripwire {
    places: Vec<PathBuf>,
    before: BTreeMap<PathBuf, Stamp>,
}

impl Tripwire {
    /// Watches these files, and what is directly in these folders. They need not exist.
    pub(crate) fn set(places: Vec<PathBuf>) -> Self {
        Self { before: stamps(&places), places }
    }

    /// The files that have been made, changed or removed since.
    fn tripped(&self) -> BTreeSet<PathBuf> {
        let (before, now) = (&self.before, stamps(&self.places));
        let all = before.keys().chain(now.keys());
        all.filter(|file| before.get(*file) != now.get(*file)).cloned().collect()
    }
}

impl Drop for Tripwire {
    fn drop(&mut self) {
        let is_sample = |file: &PathBuf| file.extension() == Some("sample".as_ref()); // git's own
        for file in self.tripped().into_iter().filter(|file| !is_sample(file)) {
            let advice = "What it says may run outside the sandbox, so read it first.";
            terminal::warn(format!("{} has changed. {advice}", file.display()));
        }
    }
}

/// No file is opened: one may have become a pipe, or a link to something endless.
fn stamps(places: &[PathBuf]) -> BTreeMap<PathBuf, Stamp> {
    let inside = places.iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.path());
    let stamped = |file: PathBuf| {
        let facts = fs::metadata(&file).or_else(|_| fs::symlink_metadata(&file)).ok()?;
        (!facts.is_dir()).then(|| (file, stamp(&facts)))
    };
    places.iter().cloned().chain(inside).filter_map(stamped).collect()
}

#[cfg(unix)]
type Stamp = (u64, u64, i64, i64);

/// A program can set the time of a change of content, but not that of a change of status.
#[cfg(unix)]
fn stamp(facts: &Metadata) -> Stamp {
    use std::os::unix::fs::MetadataExt;
    (facts.ino(), facts.len(), facts.ctime(), facts.ctime_nsec())
}

#[cfg(not(unix))]
type Stamp = (u64, Option<std::time::SystemTime>);

#[cfg(not(unix))]
fn stamp(facts: &Metadata) -> Stamp {
    (facts.len(), facts.modified().ok())
}
