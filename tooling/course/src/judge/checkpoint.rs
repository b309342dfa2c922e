//! Runs a checkpoint's tests, one at a time, up to the first that fails.
//!
//! A test is given no snapshots, and writes down what it sees. The comparing is done here, outside
//! the process that runs the learner's code. So an early exit or a printed "ok" proves nothing.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use similar::{ChangeTag, TextDiff};

use super::{Bench, Outcome, Verdict, messages};
use crate::exercise::Exercise;
use crate::{exec, tree};

const DEFAULT_TIMEOUT_SECS: u64 = 20;
const MAX_MEMORY_KIB: u64 = 2 << 20;
const MAX_DIFF_LINES: usize = 70;
const MAX_QUOTED_BYTES: usize = 150;

pub(super) fn run(bench: &Bench, exercise: &Exercise, binary: &Path) -> Result<Verdict> {
    let tests = &exercise.checkpoint.tests;
    for (index, test) in tests.iter().enumerate() {
        let Verdict { outcome, reason, details, .. } = run_test(bench, exercise, binary, test)?;
        if outcome != Outcome::Passed {
            let module = test
                .rsplit_once("::")
                .map_or("main".into(), |(module, _)| module.replace("::", "/"));
            let place = format!("{}/tests/it/{module}.rs", exercise.checkpoint.folder);
            let lesson = test.rsplit("::").next().unwrap_or(test);
            let details = format!(
                "Test {} of {}: {lesson}\n(in {place})\n\n{details}",
                index + 1,
                tests.len()
            );
            return Ok(Verdict::new(outcome, &format!("test {lesson}: {reason}"), details));
        }
    }
    Ok(Verdict::passed())
}

fn run_test(bench: &Bench, exercise: &Exercise, binary: &Path, test: &str) -> Result<Verdict> {
    let scratch = tempfile::tempdir()?;
    let written = scratch.path().join("snapshots");
    std::fs::create_dir(&written)?;
    let folder = bench.folder().join(&exercise.checkpoint.folder);
    let mut command = with_limits(binary);
    command.args([test, "--exact", "--nocapture", "--quiet"]).current_dir(&folder);
    command.env("CARGO_MANIFEST_DIR", &folder).env("AGENT_HOME", scratch.path().join("home"));
    command
        .env("INSTA_WORKSPACE_ROOT", &written)
        .env("INSTA_UPDATE", "always")
        .env("INSTA_OUTPUT", "none");
    let timeout = timeout()?;
    let finished = exec::run(command, "", timeout)?;

    let printed = messages::without_harness(&finished.output, test);
    let verdict = |outcome, reason: &str, details: &str| {
        Ok(Verdict::new(outcome, reason, format!("{printed}{details}")))
    };
    let failed = |why: &str| verdict(Outcome::Failed, why, why);
    if finished.status.is_none() {
        let details = format!(
            "It was stopped after {} s. Is there a loop, or a wait, with no end?",
            timeout.as_secs()
        );
        return verdict(Outcome::TimedOut, &details, &details);
    }
    for path in tree::files(&written)? {
        let expected = bench.course.text(&path).unwrap_or_default();
        let seen = tree::read(&written.join(&path))
            .unwrap_or_else(|error| format!("{:#}", error.root_cause()));
        let (expected, seen) = (body(&expected), body(&seen));
        if expected != seen {
            let details =
                messages::without_last_assertion(&printed).to_owned() + &diff(expected, seen);
            return Ok(Verdict::new(Outcome::Failed, &first_difference(expected, seen), details));
        }
    }
    let reached_snapshot =
        bench.course.snapshot(exercise, test).is_none_or(|path| written.join(path).is_file());
    match finished.code() {
        Some(0) if finished.output.contains("test result: ok. 1 passed") && reached_snapshot => {
            Ok(Verdict::passed())
        }
        Some(0) if finished.output.contains("running 0 tests") => failed("There is no such test."),
        Some(101) => verdict(Outcome::Failed, &messages::last_words(&printed), ""),
        _ => failed("The program ended before the test did."),
    }
}

fn timeout() -> Result<Duration> {
    let chosen = std::env::var("COURSE_TEST_TIMEOUT").ok().map(|seconds| seconds.parse::<u32>());
    let seconds = chosen.transpose().context("COURSE_TEST_TIMEOUT must be a number of seconds")?;
    Ok(Duration::from_secs(seconds.map_or(DEFAULT_TIMEOUT_SECS, u64::from)))
}

/// An endless loop that also allocates would fill the machine long before the deadline.
fn with_limits(binary: &Path) -> Command {
    if !cfg!(target_os = "linux") {
        return exec::plain_command(binary);
    }
    let mut shell = exec::plain_command("sh");
    shell
        .arg("-c")
        .arg(format!("ulimit -c 0; ulimit -d {MAX_MEMORY_KIB} 2>/dev/null; exec \"$0\" \"$@\""))
        .arg(binary);
    shell
}

/// A snapshot without insta's header.
fn body(snapshot: &str) -> &str {
    snapshot.split_once("\n---\n").map_or(snapshot, |(_, body)| body).trim_end()
}

fn first_difference(expected: &str, seen: &str) -> String {
    let same =
        expected.lines().zip(seen.lines()).take_while(|(ours, theirs)| ours == theirs).count();
    let line = |text: &str| match text.lines().nth(same) {
        Some(line) => format!("`{}`", disk::head(line.trim(), MAX_QUOTED_BYTES)),
        None => "no more lines".to_owned(),
    };
    format!("expected {}, got {}", line(expected), line(seen))
}

fn diff(expected: &str, seen: &str) -> String {
    let (expected, seen) = (format!("{expected}\n"), format!("{seen}\n"));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &seen);
    let mut lines = String::new();
    for (index, group) in diff.grouped_ops(10).iter().enumerate() {
        if index > 0 {
            lines += "  ...\n";
        }
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            lines += match change.tag() {
                ChangeTag::Equal => "  ",
                ChangeTag::Delete => "- ",
                ChangeTag::Insert => "+ ",
            };
            lines += change.value();
        }
    }
    format!(
        "Lines with - are expected and did not come. Lines with + came instead.\n\n{}",
        messages::first_lines(&lines, MAX_DIFF_LINES)
    )
}
