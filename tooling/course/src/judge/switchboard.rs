//! Holds many answers to each exercise in one build, since `verify` tries hundreds.
//!
//! The function gets all their bodies, and the solution's. A file says which of them runs. An answer
//! that does not fit in, such as a whole folder, is built alone.
//!
//! It builds the tests as a learner is given them, so that `cargo test` can share the build.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::alone::judge_built;
use super::bench::{Bench, Build, Diagnostic};
use super::{Verdict, messages};
use crate::exercise::{Answer, Course, Exercise, Spliced, splice};
use crate::outline;
use crate::tree::File;

pub(crate) struct Switchboard<'a> {
    pub(crate) bench: &'a Bench<'a>,
    switch: PathBuf,
    functions: Vec<Switched<'a>>,
    /// The course with all of `functions` in it. Most answers change only the switch, and so cost
    /// no more than a run of their checkpoint.
    whole: OnceCell<Rc<Spliced>>,
    /// The last build and its crate's folder, if that was of `whole` and the bench still holds it.
    last: RefCell<Option<(String, Build)>>,
}

/// One exercise's function, with all its bodies.
struct Switched<'a> {
    exercise: &'a Exercise,
    function: Answer,
    /// The `key` of each answer in it, and the lines of its body.
    keys: BTreeMap<String, RangeInclusive<usize>>,
}

impl<'a> Switchboard<'a> {
    /// The answers must differ from the solution only in the body of the function.
    pub(crate) fn new(bench: &'a Bench, answers: &[(&'a Exercise, Vec<Answer>)]) -> Result<Self> {
        let switch = bench.folder().with_file_name("switch");
        let functions = answers.iter().filter_map(|(exercise, answers)| {
            Switched::new(bench.course, exercise, answers, &switch).ok()
        });
        let (functions, whole, last) = (functions.collect(), OnceCell::new(), RefCell::default());
        let mut board = Self { bench, switch, functions, whole, last };
        let crates: BTreeMap<_, _> =
            answers.iter().map(|(it, _)| (&it.checkpoint.folder, *it)).collect();
        for exercise in crates.into_values() {
            while board.take_out_what_breaks(exercise)? {}
        }
        Ok(board)
    }

    /// Like [`super::judge`].
    pub(crate) fn judge(&self, exercise: &Exercise, answer: &Answer) -> Result<Verdict> {
        let spliced = self.select(&[(exercise, answer)])?;
        let folder = &exercise.checkpoint.folder;
        let known = self.last.take().filter(|(built, _)| built == folder).map(|(_, build)| build);
        let build = known.map_or_else(|| self.bench.build(&spliced.files, exercise), Ok)?;
        // The warnings about the other bodies are not this answer's.
        let key = key(exercise, answer);
        let lines = self.functions.iter().find_map(|it| it.keys.get(&key));
        let own = build.only(|said| lines.is_none_or(|it| is_within(said, it, &spliced)));
        let verdict = judge_built(self.bench, exercise, answer, &spliced, &own);
        if self.whole.get().is_some_and(|whole| Rc::ptr_eq(whole, &spliced)) {
            self.last.replace(Some((folder.clone(), build)));
        }
        verdict
    }

    /// One build for answers to several exercises of one crate. Each that has errors gets a verdict.
    pub(crate) fn compile_together(
        &self,
        answers: &[(&Exercise, &Answer)],
    ) -> Result<Vec<Option<Verdict>>> {
        let Some((first, _)) = answers.first() else { return Ok(Vec::new()) };
        let spliced = self.select(answers)?;
        let build = self.bench.build(&spliced.files, first)?;
        let verdict = |&(exercise, answer): &(&Exercise, &Answer)| {
            let own = build.only(|said| messages::is_about(said, &spliced, exercise));
            let has_errors = !messages::first_errors(&own).is_empty();
            has_errors
                .then(|| judge_built(self.bench, exercise, answer, &spliced, &own))
                .transpose()
        };
        answers.iter().map(verdict).collect()
    }

    /// Like [`splice`], but what it gives holds these answers only until the next call.
    pub(crate) fn select(&self, answers: &[(&Exercise, &Answer)]) -> Result<Rc<Spliced>> {
        let (mut chosen, mut keys) = (answers.to_vec(), String::new());
        for switched in &self.functions {
            match chosen.iter_mut().find(|(it, _)| it.name == switched.exercise.name) {
                None => chosen.push((switched.exercise, &switched.function)),
                Some((exercise, answer)) if switched.keys.contains_key(&key(exercise, answer)) => {
                    keys += &key(exercise, answer);
                    *answer = &switched.function;
                }
                Some(_) => {}
            }
        }
        let all_fit = keys.lines().count() == answers.len();
        File::new(keys).write(&self.switch)?;
        if let Some(whole) = self.whole.get().filter(|_| all_fit) {
            return Ok(whole.clone());
        }
        self.last.take();
        let spliced = Rc::new(splice(self.bench.course.files.clone(), &chosen)?);
        Ok(if all_fit { self.whole.get_or_init(|| spliced).clone() } else { spliced })
    }

    /// Builds the crate of `exercise`, and says whether any function had to go.
    fn take_out_what_breaks(&mut self, exercise: &Exercise) -> Result<bool> {
        let (spliced, count) = (self.select(&[])?, self.functions.len());
        let build = self.bench.build(&spliced.files, exercise)?;
        for error in build.diagnostics.iter().filter(|said| said.level == "error") {
            self.functions.retain(|it| !messages::is_about(error, &spliced, it.exercise));
        }
        if !build.succeeded && self.functions.len() == count {
            self.functions.clear();
        }
        if self.functions.len() < count {
            self.whole.take();
        }
        Ok(self.functions.len() < count)
    }
}

impl<'a> Switched<'a> {
    fn new(
        course: &Course,
        exercise: &'a Exercise,
        answers: &[Answer],
        switch: &Path,
    ) -> Result<Self> {
        let name = exercise.function.as_ref().context("it is a whole file or folder")?;
        let body_in = |source: &str| {
            outline::find(&outline::outline(source)?, name)?.body.clone().context("it has no body")
        };
        let mut bodies = format!(
            "{{\nstatic SWITCH: std::sync::LazyLock<String> = \
             std::sync::LazyLock::new(|| std::fs::read_to_string({switch:?}).unwrap());\n"
        );
        let mut source = course.text(&exercise.path)?;
        let solution = body_in(&source)?;
        let first_line = outline::line_number(&source, solution.start);
        let mut keys = BTreeMap::new();
        for answer in answers {
            let Answer::Function { source, .. } = answer else { continue };
            let (key, body) = (key(exercise, answer), &source[body_in(source)?]);
            let start = first_line + bodies.matches('\n').count();
            bodies += &format!("if SWITCH.contains({key:?}) {body}\nelse ");
            keys.entry(key).or_insert(start..=start + body.matches('\n').count());
        }
        bodies += &format!("{}\n}}", &source[solution.clone()]);
        source.replace_range(solution, &bodies);
        let files = [(exercise.path.clone(), File::new(source))].into();
        Ok(Self { exercise, function: Answer::cut(course, exercise, files)?, keys })
    }
}

fn is_within(said: &Diagnostic, lines: &RangeInclusive<usize>, spliced: &Spliced) -> bool {
    said.spans.iter().any(|it| lines.contains(&spliced.learner_line(&it.file_name, it.line_start)))
}

/// An answer runs while the switch holds this line.
fn key(exercise: &Exercise, answer: &Answer) -> String {
    format!("{} {}\n", answer.digest(), exercise.name)
}
