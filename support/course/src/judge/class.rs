//! Judges many answers with few builds.
//!
//! A learner's answers are built together first, and whatever passes there has passed. Only an
//! answer that also fails alone has failed, so it costs nothing but its own exercise.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{Bench, Outcome, checkpoint, judge, messages};
use crate::exercise::{Answer, Exercise, splice};
use crate::{screen, tree};

/// A build of several chapters takes about as long as this many builds of one answer.
const WORTH_BUILDING_TOGETHER: usize = 4;

struct Case<'a> {
    exercise: &'a Exercise,
    answer: &'a Answer,
    /// The same for the same answer to the same exercise of the same course.
    key: String,
}

struct Class<'a> {
    bench: &'a Bench<'a>,
    learners: Vec<Vec<Case<'a>>>,
    outcomes: HashMap<String, Outcome>,
}

/// `class` holds each learner's answers, in the course's order. So does the result.
pub(crate) fn judge_class(bench: &Bench, class: &[Vec<Answer>]) -> Result<Vec<Vec<Outcome>>> {
    let mut class = Class::new(bench, class)?;
    let mut is_bench_sound = false;
    while (0..class.learners.len()).any(|learner| !class.open_cases(learner).is_empty()) {
        if !std::mem::replace(&mut is_bench_sound, true) {
            class.prove_the_bench()?;
        }
        let mut suspects = Vec::new();
        for learner in 0..class.learners.len() {
            suspects.extend(class.try_together(learner)?.into_iter().map(|at| (at, learner)));
        }
        // Going through one exercise for everyone rebuilds only that exercise's chapter.
        suspects.sort_unstable();
        for (at, learner) in suspects {
            let Case { exercise, answer, ref key } = class.learners[learner][at];
            if !class.outcomes.contains_key(key) {
                let outcome = judge(bench, exercise, answer)?.outcome;
                class.record(learner, at, outcome)?;
            }
        }
    }
    let outcomes = |cases: &Vec<Case>| cases.iter().map(|case| class.outcomes[&case.key]).collect();
    Ok(class.learners.iter().map(outcomes).collect())
}

impl<'a> Class<'a> {
    fn new(bench: &'a Bench, class: &'a [Vec<Answer>]) -> Result<Self> {
        let course = bench.course;
        let code = course.files.iter().filter(|(path, _)| !path.ends_with(".md"));
        let edition = tree::digest(code.flat_map(|(path, file)| [path.as_bytes(), &file.bytes]));
        let starters = course
            .exercises
            .iter()
            .map(|exercise| Ok(Answer::starter(course, exercise)?.fingerprint()));
        let starters = starters.collect::<Result<Vec<String>>>()?;

        let (mut learners, mut outcomes) = (Vec::new(), HashMap::new());
        for answers in class {
            let mut cases = Vec::new();
            for ((exercise, answer), starter) in course.exercises.iter().zip(answers).zip(&starters)
            {
                let key = tree::digest(
                    [&edition, &exercise.name, &answer.digest()].map(String::as_bytes),
                );
                if matches!(answer, Answer::Missing(_)) {
                    outcomes.insert(key.clone(), Outcome::Missing);
                } else if answer.fingerprint() == *starter {
                    outcomes.insert(key.clone(), Outcome::NotStarted);
                } else if bench.passes().join(&key).exists() {
                    outcomes.insert(key.clone(), Outcome::Passed);
                }
                cases.push(Case { exercise, answer, key });
            }
            learners.push(cases);
        }
        Ok(Self { bench, learners, outcomes })
    }

    /// A machine that cannot build the course must not hand a class a row of zeros.
    fn prove_the_bench(&self) -> Result<()> {
        let course = self.bench.course;
        let is_needed = |at: &usize| {
            self.learners.iter().any(|cases| !self.outcomes.contains_key(&cases[*at].key))
        };
        let needed: Vec<&Exercise> =
            (0..course.exercises.len()).filter(is_needed).map(|at| &course.exercises[at]).collect();
        let solved = splice(course, &[])?;
        let build = self.bench.build(&solved.files, &needed)?;
        ensure!(
            build.succeeded,
            "the course itself does not build here:\n{}",
            messages::errors(&build, &solved)
        );
        for exercise in needed {
            let Some(tests) = build.tests_of(exercise) else { continue };
            let verdict = checkpoint::run(self.bench, exercise, tests)?;
            ensure!(
                verdict.outcome == Outcome::Passed,
                "the course's own solution to `{}` fails here:\n{}",
                exercise.name,
                verdict.details
            );
        }
        Ok(())
    }

    fn open_cases(&self, learner: usize) -> Vec<usize> {
        let cases = &self.learners[learner];
        (0..cases.len()).filter(|&at| !self.outcomes.contains_key(&cases[at].key)).collect()
    }

    /// Records what passes, and returns what to try alone: at least one, while any is open.
    fn try_together(&mut self, learner: usize) -> Result<Vec<usize>> {
        let mut open = self.open_cases(learner);
        let cases = &self.learners[learner];
        let is_broken_file = |at: &mut usize| {
            matches!(
                (cases[*at].answer, &cases[*at].exercise.function),
                (Answer::Whole(_), Some(_))
            )
        };
        let mut suspects: Vec<usize> = open.extract_if(.., is_broken_file).collect();

        let build = loop {
            if open.len() < WORTH_BUILDING_TOGETHER {
                return Ok([suspects, open].concat());
            }
            let answers: Vec<_> =
                open.iter().map(|&at| (cases[at].exercise, cases[at].answer)).collect();
            let spliced = splice(self.bench.course, &answers)?;
            let exercises: Vec<_> = answers.iter().map(|(exercise, _)| *exercise).collect();
            let build = self.bench.build(&spliced.files, &exercises)?;
            if build.succeeded {
                break build;
            }
            let errors = || build.diagnostics.iter().filter(|said| said.level == "error");
            let is_blamed = |at: &mut usize| {
                errors().any(|error| messages::is_about(error, &spliced, cases[*at].exercise))
            };
            let blamed: Vec<usize> = open.extract_if(.., is_blamed).collect();
            if blamed.is_empty() {
                return Ok([suspects, open].concat());
            }
            suspects.extend(blamed);
        };

        let mut failed = Vec::new();
        for at in open {
            let exercise = self.learners[learner][at].exercise;
            let run =
                build.tests_of(exercise).map(|tests| checkpoint::run(self.bench, exercise, tests));
            match run.transpose()?.map(|verdict| verdict.outcome) {
                Some(Outcome::Passed) => self.record(learner, at, Outcome::Passed)?,
                Some(Outcome::TimedOut) => {
                    // Every later checkpoint may wait on the same endless loop.
                    failed.push(at);
                    break;
                }
                _ => failed.push(at),
            }
        }
        // Many failures most likely have one cause, in the code that the rest builds on.
        failed.truncate(if failed.len() > 2 * WORTH_BUILDING_TOGETHER { 2 } else { usize::MAX });
        Ok([suspects, failed].concat())
    }

    fn record(&mut self, learner: usize, at: usize, outcome: Outcome) -> Result<()> {
        let key = &self.learners[learner][at].key;
        // Only passes are kept for next time: a failure may be the machine's, such as no Python.
        if outcome == Outcome::Passed {
            tree::File::new(String::new()).write(&self.bench.passes().join(key))?;
        }
        self.outcomes.insert(key.clone(), outcome);
        let cases = || self.learners.iter().flatten();
        screen::progress(
            cases().filter(|case| self.outcomes.contains_key(&case.key)).count(),
            cases().count(),
        );
        Ok(())
    }
}
