//! Judges many answers with few builds.
//!
//! It takes one crate at a time for the whole class, so that only that crate is built again.
//! A learner's answers in it are built together, and whatever passes there has passed. Only an
//! answer that also fails alone has failed, so it costs nothing but its own exercise.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::{Bench, Outcome, Verdict, checkpoint, judge, messages};
use crate::exercise::{Answer, Course, Exercise, splice};
use crate::{screen, tree};

struct Case<'a> {
    exercise: &'a Exercise,
    answer: &'a Answer,
    /// The same for the same answer to the same exercise of the same course.
    key: String,
}

/// `class` holds each learner's answers, in the order of `exercises`. So does the result.
pub(crate) fn judge_class(
    bench: &Bench,
    exercises: &[&Exercise],
    class: &[&[Answer]],
) -> Result<Vec<Vec<Verdict>>> {
    let course = bench.course;
    let code = course.files.iter().filter(|(path, _)| !path.ends_with(".md"));
    let edition = tree::digest(code.flat_map(|(path, file)| [path.as_bytes(), &file.bytes]));
    let case = |(exercise, answer): (_, _)| Case::new(exercise, answer, &edition);
    let class: Vec<Vec<Case>> = class
        .iter()
        .map(|answers| exercises.iter().copied().zip(*answers).map(case).collect())
        .collect();

    let mut verdicts = HashMap::new();
    for case in class.iter().flatten() {
        verdicts.extend(case.known(bench)?.map(|verdict| (&case.key, verdict)));
    }
    let folders: BTreeSet<&String> =
        exercises.iter().map(|exercise| &exercise.checkpoint.folder).collect();
    for (turn, folder) in folders.iter().enumerate() {
        let mut is_proved = false;
        for (learner, cases) in class.iter().enumerate() {
            let is_open = |case: &&Case| {
                case.exercise.checkpoint.folder == **folder && !verdicts.contains_key(&case.key)
            };
            let open: Vec<&Case> = cases.iter().filter(is_open).collect();
            if !open.is_empty() && !std::mem::replace(&mut is_proved, true) {
                prove_the_machine(bench, exercises, folder)?;
            }
            // The solutions have just passed, and an answer in their very words need not again.
            let (same, others): (Vec<&Case>, _) =
                open.iter().partition(|case| case.is_the_solution(course));
            let mut passed = pass_together(bench, others)?;
            passed.extend(same.iter().map(|case| &case.key));
            for case in open {
                let verdict = match passed.contains(&&case.key) {
                    true => Verdict::passed(),
                    false => judge(bench, case.exercise, case.answer)?,
                };
                // Only passes are kept for next time: a failure may be the machine's, such as no Python.
                if verdict.outcome == Outcome::Passed {
                    tree::File::new(String::new()).write(&bench.passes().join(&case.key))?;
                }
                verdicts.insert(&case.key, verdict);
            }
            screen::progress(turn * class.len() + learner + 1, folders.len() * class.len());
        }
    }
    Ok(class
        .iter()
        .map(|cases| cases.iter().map(|case| verdicts[&case.key].clone()).collect())
        .collect())
}

impl<'a> Case<'a> {
    fn new(exercise: &'a Exercise, answer: &'a Answer, edition: &str) -> Self {
        let key = tree::digest([edition, &exercise.name, &answer.digest()].map(str::as_bytes));
        Self { exercise, answer, key }
    }

    /// The verdict, if it takes no build to tell.
    fn known(&self, bench: &Bench) -> Result<Option<Verdict>> {
        Ok(if let Answer::Missing(why) = self.answer {
            Some(Verdict::missing(self.exercise, why))
        } else if self.answer.is_untouched(bench.course, self.exercise)? {
            Some(Verdict::new(Outcome::NotStarted, "It is as it was given.", String::new()))
        } else {
            bench.passes().join(&self.key).exists().then(Verdict::passed)
        })
    }

    fn is_the_solution(&self, course: &Course) -> bool {
        Answer::solution(course, self.exercise).is_ok_and(|it| it.digest() == self.answer.digest())
    }

    fn is_broken_file(&self) -> bool {
        matches!(self.answer, Answer::Whole(_)) && self.exercise.function.is_some()
    }
}

/// A machine on which the solutions fail must not hand a class a row of zeros.
fn prove_the_machine(bench: &Bench, exercises: &[&Exercise], folder: &str) -> Result<()> {
    let course = bench.course;
    for exercise in exercises.iter().filter(|exercise| exercise.checkpoint.folder == folder) {
        let verdict = judge(bench, exercise, &Answer::solution(course, exercise)?)?;
        ensure!(
            verdict.outcome == Outcome::Passed,
            "the course's own solution to `{}` fails here:\n{}",
            exercise.name,
            verdict.details
        );
    }
    Ok(())
}

/// The keys of those cases that pass when built together.
fn pass_together<'a>(bench: &Bench, mut cases: Vec<&'a Case>) -> Result<Vec<&'a String>> {
    cases.retain(|case| !case.is_broken_file());
    let mut passed = Vec::new();
    while cases.len() > 1 {
        let answers: Vec<_> = cases.iter().map(|case| (case.exercise, case.answer)).collect();
        let spliced = splice(bench.course.with_only_checkpoints(), &answers)?;
        let build = bench.build(&spliced.files, cases[0].exercise)?;
        let Some(tests) = build.tests_of(cases[0].exercise) else {
            // Try again without the answers that the errors point at.
            let errors = || build.diagnostics.iter().filter(|said| said.level == "error");
            cases.retain(|case| {
                !errors().any(|error| messages::is_about(error, &spliced, case.exercise))
            });
            if cases.len() == answers.len() {
                break;
            }
            continue;
        };
        for case in cases.drain(..) {
            match checkpoint::run(bench, case.exercise, tests)?.outcome {
                Outcome::Passed => passed.push(&case.key),
                // Every later checkpoint may wait on the same endless loop.
                Outcome::TimedOut => break,
                _ => {}
            }
        }
    }
    Ok(passed)
}
