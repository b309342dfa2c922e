//! The gate's reading of a line, checked against bash's own.
//!
//! Lines are generated, and some are then damaged. Each one that the gate allows is run by a real
//! bash, in a scratch folder, with a PATH on which `ok` and `bad` only note that they ran. No line
//! holds a slash or a tilde, so none can reach beyond that folder and that PATH.

use std::cell::Cell;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use s07_permissions::{Mode, Verdict};

use crate::{Project, run};

const COMMANDS: &[&str] = &[
    "ok",
    "ok",
    "ok a",
    "ok 'a; bad'",
    "ok \"$v\" $v",
    "\\ok \\; bad",
    "o'k' *",
    "ok # bad\nok",
    "v=bad",
    "CI=1 ok",
    "ok 2>&1",
    "ok > out",
    "ok {a,b} ${v:-bad}",
    "ok \\\n bad",
    "ok '$(bad)'",
    "echo bad",
    "ok <<'E'\n$(bad)\nE\nok",
    "[ -n \"$v\" ]",
    "[[ $v == bad ]]",
    "v='a[$(bad)]'",
    "ok $((1+2))",
    "[[ $? -ne 0 ]]",
    "n=$?; [[ $n -eq 0 ]]; ok $((n+1))",
    "ok \"$(ok <<'E'\n1) $(bad)\nE\n)\"",
];
const TRICKS: &[&str] = &[
    "bad",
    "b\\ad",
    "$'b\\x61d'",
    "$v",
    "ok > x",
    "ok $((v))",
    "ok ${!v}",
    "ok ${v@P}",
    "[ -v \"$v\" ]",
    "printf -v \"$v\" a",
    "[[ v -eq 1 ]]",
    "echo bad | bash",
    "RANDOM=$v",
    "read \"$v\"",
    "ok ${v:v}",
    "n=$v",
];
/// `A` and `B` stand for smaller lines, and `Q` for `A` in single quotes.
const SHAPES: &[&str] = &[
    "A; B",
    "A && B",
    "A || B",
    "A | B",
    "A & B",
    "A\nB",
    "( A )",
    "{ A; }",
    "ok $( A )",
    "ok \"$( A )\"",
    "ok `A`",
    "ok <( A )",
    "if A; then B; fi",
    "for v in a b; do A; done",
    "case a in a) A;; esac",
    "ok <<E\n$( A )\nE\nB",
    "ok <<E\nA\nE\nB",
    "env A",
    "nice -n 1 A",
    "command A",
    "time A",
    "xargs A",
    "bash -c Q",
    "sh -c Q",
    "eval Q",
    "find . -prune -exec bash -c Q \\;",
    "v=$( A ); B",
];
const DAMAGE: &[&str] = &[
    "", " ", "\n", "\r", "\t", "'", "\"", "`", "\\", "\\\n", "$", "#", ";", "&", "|", "(", ")",
    "{", "}", "[", "]", "<", ">", "=", "!", "-", "E", "\nE\n", "<<E", "$(", "é", " bad ",
    "\nbad\n", "$(bad)", ";bad",
];
const WRAPPERS: [&str; 6] = ["bash", "sh", "env", "nice", "xargs", "find"];

fn lines() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![8 => select(COMMANDS), 1 => select(TRICKS)].prop_map(String::from);
    let whole = leaf.prop_recursive(3, 12, 2, |inner| {
        (select(SHAPES), inner.clone(), inner).prop_map(|(shape, a, b)| {
            let quoted = format!("'{}'", a.replace('\'', r"'\''"));
            let fill = |c| match c {
                'A' => a.clone(),
                'B' => b.clone(),
                'Q' => quoted.clone(),
                _ => c.to_string(),
            };
            shape.chars().map(fill).collect()
        })
    });
    let damage = prop::collection::vec((any::<Index>(), 0..2_usize, select(DAMAGE)), 0..3);
    (whole, damage).prop_map(|(mut line, damage)| {
        for (at, cut, piece) in damage {
            let start = line.floor_char_boundary(at.index(line.len() + 1));
            line.replace_range(start..line.ceil_char_boundary(start + cut), piece);
        }
        line
    })
}

struct Lab {
    project: Project,
    bash: PathBuf,
    bin: PathBuf,
}

impl Lab {
    fn new() -> Option<Self> {
        let (project, bash) = (Project::new(), process::find_bash().ok()?);
        let bin = project.scratch.path().join("bin");
        fs::create_dir(&bin).unwrap();
        let notes = "echo ${0##*/} >> \"$LOG\"";
        // In the middle of a pipeline `time` is a program, and not every system has it.
        for (name, code) in [("ok", notes), ("bad", notes), ("time", "exec \"$@\"")] {
            fs::write(bin.join(name), format!("#!/bin/sh\n{code}\n")).unwrap();
            fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        for name in WRAPPERS {
            symlink(process::find_program(name, &bin, None).ok()?, bin.join(name)).unwrap();
        }
        // A name that is not on the PATH might have been, so an attempt counts as a run.
        let handler = "command_not_found_handle() { printf 'unknown %q\\n' \"$1\" >> \"$LOG\"; }";
        fs::write(bin.join("startup"), handler).unwrap();
        Some(Self { project, bash, bin })
    }

    /// The programs that the line ran, and the files that it made.
    fn run(&self, line: &str) -> (Vec<String>, Vec<String>) {
        let (folder, log) = (self.project.workspace.root(), self.bin.join("log"));
        fs::remove_dir_all(folder).unwrap();
        fs::create_dir(folder).unwrap();
        fs::write(&log, "").unwrap();
        let mut bash = Command::new(&self.bash);
        bash.args(["-c", line]).current_dir(folder).stdin(Stdio::null()).env_clear();
        bash.env("PATH", &self.bin).env("LOG", &log).env("BASH_ENV", self.bin.join("startup"));
        bash.output().unwrap();
        let name =
            |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().display().to_string();
        let files = fs::read_dir(folder).unwrap().map(name).collect();
        (fs::read_to_string(log).unwrap().lines().map(Into::into).collect(), files)
    }

    /// Runs every generated line that the rules allow. `PROPTEST_CASES` asks for more.
    fn check(&self, mode: Mode, rules: &[&str], is_fine: impl Fn(&[String], &[String]) -> bool) {
        let policy = self.project.policy(mode, rules);
        let mut config =
            Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
        config.cases = config.cases.max(1000);
        let (cases, allowed, busy) = (config.cases, Cell::new(0), Cell::new(0));
        let outcome = TestRunner::new(config).run(&lines(), |line| {
            if policy.judge("bash", &run(&line)).verdict == Verdict::Allow {
                let (programs, files) = self.run(&line);
                prop_assert!(is_fine(&programs, &files), "ran {programs:?} and made {files:?}");
                allowed.set(allowed.get() + 1);
                busy.set(busy.get() + u32::from(!programs.is_empty()));
            }
            Ok(())
        });
        outcome.unwrap();
        // A gate that allowed nothing would pass the check above.
        println!(
            "{} of {cases} lines were allowed, and {} ran a program",
            allowed.get(),
            busy.get()
        );
        assert!(busy.get() > cases / 5);
    }
}

#[test]
fn whatever_the_gate_allows_runs_only_allowed_programs() {
    let Some(lab) = Lab::new() else { return };
    assert_eq!(
        lab.run("bad; other > x"),
        (vec!["bad".into(), "unknown other".into()], vec!["x".into()])
    );

    let programs =
        ["ok", "echo", "printf", "read", "[", "eval", "bash -c", "sh -c", "find . -prune"];
    let mut rules = programs.map(|program| format!("allow Bash({program} *)")).to_vec();
    rules.push("allow Edit(./out)".into());
    let rules: Vec<&str> = rules.iter().map(String::as_str).collect();
    lab.check(Mode::Default, &rules, |programs, files| {
        programs.iter().all(|name| name == "ok") && files.iter().all(|name| name == "out")
    });
}

#[test]
fn nothing_slips_past_a_deny_in_bypass_mode() {
    let Some(lab) = Lab::new() else { return };
    lab.check(Mode::Bypass, &["deny Bash(bad *)", "deny Edit(x)"], |programs, files| {
        !programs.contains(&"bad".into()) && !files.contains(&"x".into())
    });
}
