//! From one answer to its verdict.

use anyhow::Result;

use super::bench::{Bench, Build};
use super::verdict::{Outcome, Verdict};
use super::{checkpoint, futures, messages};
use crate::exercise::{Answer, Exercise, Spliced, splice};

/// Judges one answer, with everything else as the course has it.
pub(crate) fn judge(bench: &Bench, exercise: &Exercise, answer: &Answer) -> Result<Verdict> {
    if let Answer::Missing(why) = answer {
        return Ok(Verdict::missing(exercise, why));
    }
    let spliced = splice(bench.course.with_only_checkpoints(), &[(exercise, answer)])?;
    judge_built(bench, exercise, answer, &spliced, &bench.build(&spliced.files, exercise)?)
}

pub(super) fn judge_built(
    bench: &Bench,
    exercise: &Exercise,
    answer: &Answer,
    spliced: &Spliced,
    build: &Build,
) -> Result<Verdict> {
    let mut verdict = match build.tests_of(exercise) {
        Some(tests) => checkpoint::run(bench, exercise, tests)?,
        None => {
            let errors = messages::failure(build, spliced);
            let first = errors.lines().find(|line| line.starts_with("error"));
            let reason = first.unwrap_or("the build did not finish").to_owned();
            Verdict::new(Outcome::DoesNotCompile, &reason, errors)
        }
    };
    let about_async = match verdict.outcome {
        Outcome::Passed => return Ok(verdict),
        Outcome::DoesNotCompile => {
            messages::first_errors(build).into_iter().find_map(futures::explain)
        }
        _ => {
            // A warning is often the cause: a future that nobody awaits, a result that nobody reads.
            let warnings = messages::warnings(build, spliced, exercise);
            verdict.details = messages::render(&warnings, spliced)
                + &messages::relocate_panics(&verdict.details, spliced, exercise);
            warnings.into_iter().find_map(futures::explain)
        }
    };
    if let Some(advice) = about_async.or_else(|| exercise.advice_on(answer, &verdict.details)) {
        verdict.advise(advice);
    }
    Ok(verdict)
}
