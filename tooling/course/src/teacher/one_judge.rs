//! The part of `verify` that holds `cargo test`, in a learner's workspace, to what `check` says.

use anyhow::{Result, bail, ensure};

use crate::exercise::{Answer, Exercise, tests_in};
use crate::judge::Switchboard;

/// With only `exercise` unsolved, its chapter's tests fail, and they fail at its own checkpoint.
pub(super) fn fails_as_given(board: &Switchboard, exercise: &Exercise) -> Result<()> {
    let bench = board.bench;
    let starter = Answer::starter(bench.course, exercise)?;
    let spliced = board.select(&[(exercise, &starter)])?;
    let tests = tests_in(&exercise.chapter, exercise);
    let ran = bench.cargo_test(&spliced.files, &exercise.chapter, &tests)?;
    ensure!(
        tests.iter().any(|test| ran.output.contains(&format!("test {test} ... FAILED"))),
        "`cargo test -p {}` should fail on its starter:\n{}",
        exercise.chapter,
        ran.output
    );
    Ok(())
}

/// With these answers in place of the course's, the chapter's tests pass. Among them is every
/// checkpoint up to this chapter, so one that fails in its own chapter fails here too.
pub(super) fn passes_with(
    board: &Switchboard,
    chapter: &str,
    answers: &[(&Exercise, Answer)],
) -> Result<String> {
    let bench = board.bench;
    let answers: Vec<_> = answers.iter().map(|(exercise, answer)| (*exercise, answer)).collect();
    let ran = bench.cargo_test(&board.select(&answers)?.files, chapter, &[])?;
    ensure!(ran.code() == Some(0), "it fails on answers that pass `check`:\n{}", ran.output);

    let wanted: Vec<_> = bench.course.up_to(chapter).flat_map(|it| tests_in(chapter, it)).collect();
    let passed: Vec<_> = ran
        .output
        .lines()
        .filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"))
        .collect();
    let odd = passed.iter().copied().find(|test| wanted.iter().all(|it| it != test));
    let odd = odd.or(wanted.iter().map(String::as_str).find(|test| !passed.contains(test)));
    if let Some(test) = odd {
        bail!("it should run the checkpoints and no other test, but see `{test}`");
    }
    Ok(format!(
        "runs the checkpoints of {} exercises, and passes with answers in other words",
        bench.course.up_to(chapter).count()
    ))
}
