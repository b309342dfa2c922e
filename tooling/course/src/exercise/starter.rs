//! What a learner is given: the chapter's code with a function blanked, or a bug planted in it.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Course, Exercise};
use crate::tree::{File, Files};
use crate::{outline, screen};

/// A change to the solution, inside the exercise's function.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    /// Text that occurs once. Spacing does not count. With none, the whole body is replaced.
    replace: Option<String>,
    pub(crate) with: String,
    /// Which file, if the exercise is a folder.
    file: Option<String>,
}

impl Course {
    /// The whole course, with these exercises unsolved.
    pub(crate) fn starter<'a>(
        &self,
        unsolved: impl IntoIterator<Item = &'a Exercise>,
    ) -> Result<Files> {
        let mut files = self.files.clone();
        for exercise in unsolved {
            self.unsolve(exercise, &mut files)
                .with_context(|| format!("exercise `{}`", exercise.name))?;
        }
        Ok(files)
    }

    /// The files that one exercise is about, with it alone unsolved.
    pub(crate) fn start_of(&self, exercise: &Exercise) -> Result<Files> {
        let mut files = self.solution(exercise);
        self.unsolve(exercise, &mut files)
            .with_context(|| format!("exercise `{}`", exercise.name))?;
        Ok(files)
    }

    fn unsolve(&self, exercise: &Exercise, files: &mut Files) -> Result<()> {
        if let Some(bug) = &exercise.bug {
            return bug.apply(exercise, files);
        }
        if exercise.function.is_some() {
            return Edit { replace: None, with: stub(exercise), file: None }.apply(exercise, files);
        }
        let solution = self.solution(exercise);
        // A folder's README is there for the learner, and is no part of the answer.
        let readme = format!("{}/README.md", exercise.path);
        files.retain(|path, _| !solution.contains_key(path) || *path == readme);
        let count = files.len();
        for (path, file) in &self.files {
            let Some(name) = path.strip_prefix(&exercise.starter_folder) else { continue };
            let is_one_file = solution.contains_key(&exercise.path);
            let place = if is_one_file {
                exercise.path.clone()
            } else {
                format!("{}/{name}", exercise.path)
            };
            files.insert(place, file.clone());
        }
        ensure!(
            files.len() > count,
            "name a `function`, or put a starter in {}",
            exercise.starter_folder
        );
        Ok(())
    }
}

impl Edit {
    pub(crate) fn apply(&self, exercise: &Exercise, files: &mut Files) -> Result<()> {
        let path = self.file.as_ref().unwrap_or(&exercise.path);
        let mut source =
            files.get(path).with_context(|| format!("there is no file {path}"))?.text();
        let (body, indent) = match &exercise.function {
            Some(function) => {
                let items = outline::outline(&source).with_context(|| path.clone())?;
                let item = outline::find(&items, function).with_context(|| path.clone())?;
                let body =
                    item.body.clone().with_context(|| format!("`{function}` has no body"))?;
                (body, outline::indent_at(&source, item.range.start).to_owned())
            }
            None => (0..source.len(), String::new()),
        };
        if let Some(old) = &self.replace {
            let found = find_ignoring_spaces(&source, body, old).with_context(|| path.clone())?;
            let new = self
                .with
                .trim()
                .replace('\n', &format!("\n{}", outline::indent_at(&source, found.start)));
            source.replace_range(found, &new);
        } else if exercise.function.is_some() {
            let lines: String =
                self.with.trim().lines().map(|line| format!("{indent}    {line}\n")).collect();
            source.replace_range(body, &format!("{{\n{lines}{indent}}}"));
        } else {
            source.clone_from(&self.with);
        }
        files.insert(path.clone(), File::new(source));
        Ok(())
    }
}

fn stub(exercise: &Exercise) -> String {
    let message = format!("exercise {}: {}", exercise.name, exercise.goal);
    let message =
        message.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "{{").replace('}', "}}");
    // Laid out as rustfmt would, so that formatting a file does not count as starting on it.
    match &screen::wrap(&message, 80)[..] {
        [line] => format!("todo!(\"{line}\")"),
        lines => format!("todo!(\n    \"{}\"\n)", lines.join(" \\\n     ")),
    }
}

fn find_ignoring_spaces(source: &str, within: Range<usize>, wanted: &str) -> Result<Range<usize>> {
    match &occurrences(&source[within.clone()], wanted)[..] {
        [found] => Ok(within.start + found.start..within.start + found.end),
        [] if wanted.trim().is_empty() => bail!("`replace` is empty"),
        [] => bail!("the code no longer holds `{wanted}`; bring the exercise up to date"),
        _ => bail!("the code holds `{wanted}` more than once; quote more of it"),
    }
}

/// Spacing is ignored so that rustfmt can move a line without breaking an exercise.
pub(super) fn occurrences(source: &str, wanted: &str) -> Vec<Range<usize>> {
    let solid = source.char_indices().filter(|(_, c)| !c.is_whitespace());
    let places: Vec<usize> = solid.clone().flat_map(|(at, c)| at..at + c.len_utf8()).collect();
    let text: String = solid.map(|(_, c)| c).collect();
    let needle: String = wanted.split_whitespace().collect();
    let found = text.match_indices(&needle).filter(|_| !needle.is_empty());
    found.map(|(at, _)| places[at]..places[at + needle.len() - 1] + 1).collect()
}

/// Blanking a function leaves its imports and helpers unused. That is no news to a learner.
pub(crate) fn quiet_manifest(files: &mut Files) -> Result<()> {
    const TABLE: &str = "[workspace.lints.rust]\n";
    const ALLOWED: &str = "# Unsolved exercises leave things unused. Delete these four lines when you are done.\n\
        dead_code = \"allow\"\nunused_imports = \"allow\"\nunused_mut = \"allow\"\nunused_variables = \"allow\"\n";
    let manifest = files.get_mut("Cargo.toml").context("the course has no Cargo.toml")?;
    *manifest = File::new(manifest.text().replacen(TABLE, &format!("{TABLE}{ALLOWED}"), 1));
    Ok(())
}
