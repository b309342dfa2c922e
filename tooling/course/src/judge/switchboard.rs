//! Holds many answers to each exercise in one build, since `verify` tries hundreds.
//!
//! The function gets all their bodies, and the solution's. A file says which of them runs. An answer
//! that does not fit in, such as a whole folder or one that does not compile, is built alone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Bench, Build, Verdict, judge_built, messages};
use crate::exercise::{Answer, Course, Exercise, Spliced, splice};
use crate::outline;
use crate::tree::{File, Files};

pub(crate) struct Switchboard<'a> {
    pub(crate) bench: &'a Bench<'a>,
    switch: PathBuf,
    functions: Vec<Switched<'a>>,
    /// Most answers change only the switch, and then cargo need not even be asked.
    last: RefCell<Option<Built>>,
}

struct Built {
    files: Files,
    folder: String,
    build: Build,
}

/// One exercise's function, with all its bodies.
struct Switched<'a> {
    exercise: &'a Exercise,
    function: Answer,
    /// The `key` of each answer in it.
    keys: Vec<String>,
}

impl<'a> Switchboard<'a> {
    /// The answers must differ from the solution only in the body of the function.
    pub(crate) fn new(bench: &'a Bench, answers: &[(&'a Exercise, Vec<Answer>)]) -> Result<Self> {
        let switch = bench.folder().with_file_name("switch");
        let functions = answers.iter().filter_map(|(exercise, answers)| {
            Switched::new(bench.course, exercise, answers, &switch).ok()
        });
        let mut board =
            Self { bench, functions: functions.collect(), switch, last: RefCell::default() };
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
        let folder = exercise.checkpoint.folder.clone();
        let build = match self.last.take().filter(|last| last.folder == folder) {
            Some(last) => last.build,
            None => self.bench.build(&spliced.files, exercise)?,
        };
        let verdict = judge_built(self.bench, exercise, answer, &spliced, &build);
        self.last.replace(Some(Built { files: spliced.files, folder, build }));
        verdict
    }

    /// Like [`splice`], but what it gives holds these answers only until the next call.
    pub(crate) fn select(&self, answers: &[(&Exercise, &Answer)]) -> Result<Spliced> {
        let (mut chosen, mut keys) = (answers.to_vec(), String::new());
        for switched in &self.functions {
            match chosen.iter_mut().find(|(it, _)| it.name == switched.exercise.name) {
                None => chosen.push((switched.exercise, &switched.function)),
                Some((exercise, answer)) if switched.keys.contains(&key(exercise, answer)) => {
                    keys += &key(exercise, answer);
                    *answer = &switched.function;
                }
                Some(_) => {}
            }
        }
        File::new(keys).write(&self.switch)?;
        let spliced = splice(self.bench.course, &chosen)?;
        self.last.borrow_mut().take_if(|last| last.files != spliced.files);
        Ok(spliced)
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
        let mut keys = Vec::new();
        for answer in answers {
            let Answer::Function { source, .. } = answer else { continue };
            let (key, body) = (key(exercise, answer), &source[body_in(source)?]);
            bodies += &format!("if SWITCH.contains({key:?}) {body} else ");
            keys.push(key);
        }
        let mut source = course.text(&exercise.path)?;
        let solution = body_in(&source)?;
        bodies += &format!("{}\n}}", &source[solution.clone()]);
        source.replace_range(solution, &bodies);
        let files = [(exercise.path.clone(), File::new(source))].into();
        Ok(Self { exercise, function: Answer::cut(course, exercise, files)?, keys })
    }
}

/// An answer runs while the switch holds this line.
fn key(exercise: &Exercise, answer: &Answer) -> String {
    format!("{} {}\n", answer.digest(), exercise.name)
}
