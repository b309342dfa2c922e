//! Puts answers into the solved course, and remembers where each line came from.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use similar::{DiffOp, TextDiff};

use super::helpers::Piece;
use super::{Answer, Exercise};
use crate::outline;
use crate::tree::{File, Files};

pub(crate) struct Spliced {
    pub(crate) files: Files,
    /// For each file that was spliced: each line's number in the learner's file, and whose it is.
    origins: BTreeMap<String, Vec<Origin>>,
}

#[derive(Clone, Default)]
struct Origin {
    line: usize,
    exercise: Option<String>,
}

impl Spliced {
    /// Where `line` of the spliced `path` stands in the learner's own file.
    pub(crate) fn learner_line(&self, path: &str, line: usize) -> usize {
        self.origin(path, line).map_or(line, |origin| origin.line)
    }

    /// Whether `line` of the spliced `path` is part of the answer to `exercise`.
    pub(crate) fn is_from(&self, exercise: &Exercise, path: &str, line: usize) -> bool {
        match self.origin(path, line) {
            Some(origin) => origin.exercise.as_ref() == Some(&exercise.name),
            None => Path::new(path).starts_with(&exercise.path),
        }
    }

    fn origin(&self, path: &str, line: usize) -> Option<&Origin> {
        self.origins.get(&path.replace('\\', "/"))?.get(line.checked_sub(1)?)
    }
}

/// `solved` is the course, with whichever tests the caller wants.
pub(crate) fn splice(solved: Files, answers: &[(&Exercise, &Answer)]) -> Result<Spliced> {
    let mut spliced = Spliced { files: solved, origins: BTreeMap::new() };
    for (exercise, answer) in answers {
        match answer {
            Answer::Function { source, .. } if !spliced.origins.contains_key(&exercise.path) => {
                let neighbours = answers.iter().filter(|(other, _)| other.path == exercise.path);
                let ours =
                    spliced.files.get(&exercise.path).context("the course lacks its file")?;
                let (text, origins) = splice_file(&ours.text(), source, neighbours)?;
                spliced.files.insert(exercise.path.clone(), File::new(text));
                spliced.origins.insert(exercise.path.clone(), origins);
            }
            Answer::Whole(files) => {
                spliced.files.retain(|path, _| !Path::new(path).starts_with(&exercise.path));
                spliced.files.extend(files.clone());
            }
            Answer::Function { .. } | Answer::Missing(_) => {}
        }
    }
    Ok(spliced)
}

fn splice_file<'a>(
    reference: &str,
    source: &str,
    answers: impl Iterator<Item = &'a (&'a Exercise, &'a Answer)>,
) -> Result<(String, Vec<Origin>)> {
    let items = outline::outline(reference)?;
    let line_at = |byte| outline::line_number(reference, byte) - 1;
    // Helpers go above everything else, where a macro must be.
    let top = items.first().map_or(0, |item| line_at(item.range.start));
    let mut changes: Vec<(std::ops::Range<usize>, &Piece, &Exercise)> = Vec::new();
    for (exercise, answer) in answers {
        let (Answer::Function { fitted, helpers, imports, .. }, Some(name)) =
            (answer, &exercise.function)
        else {
            continue;
        };
        for piece in imports.iter().chain(helpers) {
            if changes.iter().all(|(_, placed, _)| *placed != piece) {
                changes.push((top..top, piece, exercise));
            }
        }
        let old = &outline::find(&items, name)?.range;
        changes.push((line_at(old.start)..line_at(old.end) + 1, fitted, exercise));
    }
    changes.sort_by_key(|(lines, ..)| (lines.start, lines.end));

    let mut lines: Vec<&str> = reference.lines().collect();
    let mut origins = matching_lines(reference, source);
    for (old, piece, exercise) in changes.into_iter().rev() {
        let origin = |(offset, _)| Origin {
            line: piece.line + offset,
            exercise: Some(exercise.name.clone()),
        };
        origins.splice(old.clone(), piece.text.lines().enumerate().map(origin));
        lines.splice(old, piece.text.lines());
    }
    Ok((lines.join("\n") + "\n", origins))
}

/// For each line of the course's file, the same line in the learner's, or the nearest to it.
fn matching_lines(reference: &str, source: &str) -> Vec<Origin> {
    let mut origins = vec![Origin::default(); reference.lines().count()];
    for op in TextDiff::from_lines(reference, source).ops() {
        for (offset, old) in op.old_range().enumerate() {
            let offset = if matches!(op, DiffOp::Equal { .. }) { offset } else { 0 };
            origins[old].line = op.new_range().start + offset + 1;
        }
    }
    origins
}
