//! Judges an answer: splice it into the solved course, build that, and run the checkpoint.
//!
//! - `bench` is the folder where this happens, and runs cargo there.
//! - `checkpoint` runs the tests, and compares their snapshots with the course's.
//! - `messages` points the compiler's words, and a panic's, at the learner's own lines.
//! - `class` judges many answers with few builds.

mod bench;
mod checkpoint;
mod class;
mod messages;

use anyhow::Result;
use serde::Serialize;

use crate::exercise::{Answer, Exercise, splice};
pub(crate) use bench::Bench;
pub(crate) use class::judge_class;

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

pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    /// What the learner can act on: the compiler's errors, a panic, or a diff.
    pub(crate) details: String,
}

/// Judges one answer, with everything else as the course has it.
pub(crate) fn judge(bench: &Bench, exercise: &Exercise, answer: &Answer) -> Result<Verdict> {
    if let Answer::Missing(why) = answer {
        let details = format!("{why}\n`cargo course reset {}` brings it back.", exercise.name);
        return Ok(Verdict { outcome: Outcome::Missing, details });
    }
    let spliced = splice(bench.course, &[(exercise, answer)])?;
    let build = bench.build(&spliced.files, &[exercise])?;
    let Some(tests) = build.tests_of(exercise) else {
        return Ok(Verdict {
            outcome: Outcome::DoesNotCompile,
            details: messages::errors(&build, &spliced),
        });
    };
    let mut verdict = checkpoint::run(bench, exercise, tests)?;
    if verdict.outcome != Outcome::Passed {
        // A warning is often the cause: a future that nobody awaits, a result that nobody reads.
        let warnings = messages::warnings(&build, &spliced, exercise);
        verdict.details =
            warnings + &messages::relocate_panics(&verdict.details, &spliced, exercise);
    }
    Ok(verdict)
}
