//! The tests that a learner is given, so that `cargo test` and `check` are one judge.
//!
//! `cargo test -p CHAPTER` runs the checkpoints of that chapter and of the earlier ones, and
//! nothing else. The course's other tests hold wording that the tasks leave free, so they are off.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::{Course, Exercise};
use crate::tree::{File, Files};

const IGNORE: &str = r#"#[ignore = "not a checkpoint"]"#;

impl Course {
    /// Turns the course's tests, in `files`, into a learner's.
    pub(crate) fn give_tests(&self, files: &mut Files) -> Result<()> {
        let chapters: BTreeSet<_> =
            self.exercises.iter().map(|it| (&it.chapter, it.folder())).collect();
        self.mark_the_rest(files, "", |indent| format!("{indent}{IGNORE}\n{indent}"));
        for (chapter, folder) in &chapters {
            let mut tests = String::new();
            for exercise in self.in_other_crates(chapter) {
                let (name, package) =
                    (test_name(exercise), self.package(&exercise.checkpoint.folder)?);
                let list = self.own_tests(exercise);
                tests += &format!(
                    "\n#[test]\n#[rustfmt::skip]\nfn {name}() {{\n    checkpoint({package:?}, &{list:?});\n}}\n"
                );
            }
            if !tests.is_empty() {
                let text = include_str!("other_crates.rs.txt").to_owned() + &tests;
                files.insert(format!("{folder}/tests/other_crates.rs"), File::new(text));
            }
        }
        Ok(())
    }

    /// The solved course, for a check. That runs only checkpoints, so it compiles no other test.
    pub(crate) fn with_only_checkpoints(&self) -> Files {
        let mut files = self.files.clone();
        // On the same line, so that a panic names the line that the learner sees.
        self.mark_the_rest(&mut files, "tests/it/", |indent| format!("{indent}#[cfg(false)] "));
        files
    }

    /// Puts `mark` in place of the indent of each test, in `part` of a crate, that is no checkpoint.
    fn mark_the_rest(&self, files: &mut Files, part: &str, mark: fn(&str) -> String) {
        let folders =
            self.exercises.iter().flat_map(|it| [it.folder(), it.checkpoint.folder.clone()]);
        for folder in folders.collect::<BTreeSet<_>>() {
            let checkpoints: Vec<&String> = (self.exercises.iter())
                .filter(|exercise| exercise.checkpoint.folder == folder)
                .flat_map(|exercise| &exercise.checkpoint.tests)
                .collect();
            let place = format!("{folder}/{part}");
            for (path, file) in files.iter_mut().filter(|(path, _)| path.starts_with(&place)) {
                if let Some(module) = module_of(path, &folder) {
                    let is_checkpoint =
                        |test: &str| checkpoints.contains(&&(module.clone() + test));
                    *file = File::new(mark_tests(&file.text(), is_checkpoint, mark));
                }
            }
        }
    }

    /// The exercises that `cargo test -p CHAPTER` answers for. An elective answers for its own.
    pub(crate) fn up_to<'a>(&'a self, chapter: &'a str) -> impl Iterator<Item = &'a Exercise> {
        let is_chapter = |name: &str| self.files.contains_key(&format!("{name}/Cargo.toml"));
        self.exercises.iter().filter(move |exercise| {
            let other = exercise.chapter.as_str();
            other == chapter || (other < chapter && is_chapter(other) && is_chapter(chapter))
        })
    }

    /// The name of the package in `folder`.
    pub(crate) fn package(&self, folder: &str) -> Result<String> {
        let manifest: toml::Table = self.text(&format!("{folder}/Cargo.toml"))?.parse()?;
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        name.map(Into::into).with_context(|| format!("{folder} is not a package"))
    }

    /// A test that several exercises share would blame them all for the fault of one. It is left to
    /// the last of them, unless it is all that this one has.
    fn own_tests<'a>(&self, exercise: &'a Exercise) -> Vec<&'a String> {
        let later = self.exercises.iter().filter(|other| {
            other.number > exercise.number
                && other.chapter == exercise.chapter
                && other.checkpoint.folder == exercise.checkpoint.folder
        });
        let theirs: Vec<_> = later.flat_map(|other| &other.checkpoint.tests).collect();
        let (shared, own): (Vec<_>, Vec<_>) =
            exercise.checkpoint.tests.iter().partition(|test| theirs.contains(test));
        if own.is_empty() { shared } else { own }
    }

    fn in_other_crates<'a>(&'a self, chapter: &'a str) -> impl Iterator<Item = &'a Exercise> {
        self.up_to(chapter).filter(move |exercise| !is_at_home(exercise, chapter))
    }
}

/// What `cargo test -p CHAPTER` calls the tests of `exercise`.
pub(crate) fn tests_in(chapter: &str, exercise: &Exercise) -> Vec<String> {
    match is_at_home(exercise, chapter) {
        true => exercise.checkpoint.tests.clone(),
        false => vec![test_name(exercise)],
    }
}

fn is_at_home(exercise: &Exercise, chapter: &str) -> bool {
    exercise.checkpoint.folder.rsplit('/').next() == Some(chapter)
}

fn test_name(exercise: &Exercise) -> String {
    format!("exercise_{:02}_{}", exercise.number, exercise.name.replace('-', "_"))
}

/// What stands before a test's name, if `path` is a Rust file in `folder`.
fn module_of(path: &str, folder: &str) -> Option<String> {
    let file = path.strip_prefix(folder)?.strip_suffix(".rs")?;
    Some(match file.strip_prefix("/tests/it/") {
        Some("main") => String::new(),
        Some(module) => module.trim_end_matches("/mod").replace('/', "::") + "::",
        // No checkpoint is outside `it`, and no test has a name like this.
        None => format!("{file}/"),
    })
}

/// This goes by lines, since a test may stand inside a macro, where a parser would not look.
fn mark_tests(
    source: &str,
    is_checkpoint: impl Fn(&str) -> bool,
    mark: fn(&str) -> String,
) -> String {
    let (mut text, mut is_test) = (String::new(), false);
    for line in source.lines() {
        let code = line.trim_start();
        let mut indent = line[..line.len() - code.len()].to_owned();
        let function = code.trim_start_matches("async ").strip_prefix("fn ");
        if let Some((name, _)) = function.and_then(|rest| rest.split_once('(')) {
            if std::mem::take(&mut is_test) && !is_checkpoint(name) {
                indent = mark(&indent);
            }
        } else if code == "#[test]" || code.starts_with("#[tokio::test") {
            is_test = true;
        } else if code.starts_with("#[ignore") {
            is_test = false;
        }
        text.extend([&indent, code, "\n"]);
    }
    text
}
