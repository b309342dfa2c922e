//! Judges an answer: splice it into the solved course, build that, and run the checkpoint.
//!
//! - `bench` is the folder where this happens, and runs cargo there.
//! - `checkpoint` runs the tests, and compares their snapshots with the course's.
//! - `messages` points the compiler's words, and a panic's, at the learner's own lines.
//! - `class` judges a class's answers with few builds, and `switchboard` the course's own.

mod bench;
mod checkpoint;
mod class;
mod messages;
mod switchboard;

use anyhow::Result;
use serde::Serialize;

use crate::exercise::{Answer, Exercise, Spliced, splice};
use crate::screen;
pub(crate) use bench::Bench;
use bench::Build;
pub(crate) use class::judge_class;
pub(crate) use switchboard::Switchboard;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Outcome {
    Passed,
    Failed,
    DoesNotCompile,
    TimedOut,
    NotStarted,
    Missing,
}

impl From<Outcome> for &str {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::DoesNotCompile => "does not compile",
            Outcome::TimedOut => "timed out",
            Outcome::NotStarted => "not started",
            Outcome::Missing => "missing",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    /// Why it did not pass, in one line.
    pub(crate) reason: String,
    /// What the learner can act on: the compiler's errors, a panic, or a diff.
    pub(crate) details: String,
}

impl Verdict {
    fn new(outcome: Outcome, reason: &str, details: String) -> Self {
        Self { outcome, reason: screen::one_line(reason), details }
    }

    fn passed() -> Self {
        Self::new(Outcome::Passed, "", String::new())
    }

    fn missing(exercise: &Exercise, why: &str) -> Self {
        let details = format!("{why}\n`cargo course reset {}` brings it back.", exercise.name);
        Self::new(Outcome::Missing, why, details)
    }

    /// Adds a paragraph for the learner.
    pub(crate) fn advise(&mut self, advice: &str) {
        let lines = screen::wrap(advice, screen::WIDTH).join("\n");
        self.details = format!("{}\n\n{lines}\n", self.details.trim_end());
    }
}

/// Judges one answer, with everything else as the course has it.
pub(crate) fn judge(bench: &Bench, exercise: &Exercise, answer: &Answer) -> Result<Verdict> {
    if let Answer::Missing(why) = answer {
        return Ok(Verdict::missing(exercise, why));
    }
    let spliced = splice(bench.course, &[(exercise, answer)])?;
    judge_built(bench, exercise, answer, &spliced, &bench.build(&spliced.files, exercise)?)
}

fn judge_built(
    bench: &Bench,
    exercise: &Exercise,
    answer: &Answer,
    spliced: &Spliced,
    build: &Build,
) -> Result<Verdict> {
    let mut verdict = match build.tests_of(exercise) {
        Some(tests) => checkpoint::run(bench, exercise, tests)?,
        None => {
            let errors = messages::errors(build, spliced);
            let first = errors.lines().find(|line| line.starts_with("error"));
            let reason = first.unwrap_or("the build did not finish").to_owned();
            Verdict::new(Outcome::DoesNotCompile, &reason, errors)
        }
    };
    if matches!(verdict.outcome, Outcome::Failed | Outcome::TimedOut) {
        // A warning is often the cause: a future that nobody awaits, a result that nobody reads.
        let warnings = messages::warnings(build, spliced, exercise);
        verdict.details =
            warnings + &messages::relocate_panics(&verdict.details, spliced, exercise);
    }
    if verdict.outcome != Outcome::Passed {
        for advice in exercise.advice_on(answer, &verdict.details) {
            verdict.advise(advice);
        }
    }
    Ok(verdict)
}
