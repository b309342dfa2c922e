//! One exercise's code, cut out of a learner's files.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::helpers::{self, Piece};
use super::moved::{self, Place};
use super::{Course, Edit, Exercise, layout};
use crate::outline;
use crate::tree::{self, File, Files};

/// Room for a server with its libraries, or as a compiled program.
const MAX_FOLDER_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) enum Answer {
    /// A function of the file `source`, and what it needs that the course's file lacks.
    Function {
        source: String,
        function: Piece,
        /// The function as it goes into the course.
        fitted: Piece,
        helpers: Vec<Piece>,
        imports: Vec<Piece>,
    },
    /// An extension's files; or a file too broken to cut up, for the compiler to explain.
    Whole(Files),
    /// Why there is nothing to judge.
    Missing(String),
}

impl Answer {
    /// What the workspace in `folder` holds for `exercise`, whichever release it was made from.
    pub(crate) fn read(course: &Course, exercise: &Exercise, folder: &Path) -> Self {
        let read_at = |place: Place| {
            read_files(course, exercise, place.path, folder)
                .and_then(|files| Self::cut_at(course, exercise, place, files))
                .unwrap_or_else(|error| Self::Missing(format!("{error:#}")))
        };
        let best = exercise.places().map(read_at).min_by_key(|answer| match answer {
            Self::Function { .. } => 0,
            Self::Whole(_) => 1,
            Self::Missing(_) => 2,
        });
        best.expect("an exercise has at least today's place")
    }

    pub(crate) fn starter(course: &Course, exercise: &Exercise) -> Result<Self> {
        Self::cut(course, exercise, course.start_of(exercise)?)
    }

    pub(crate) fn solution(course: &Course, exercise: &Exercise) -> Result<Self> {
        Self::cut(course, exercise, course.solution(exercise))
    }

    /// The solution, with this change.
    pub(crate) fn edited(course: &Course, exercise: &Exercise, edit: &Edit) -> Result<Self> {
        let mut files = course.solution(exercise);
        edit.apply(exercise, &mut files)?;
        Self::cut(course, exercise, files)
    }

    pub(crate) fn cut(course: &Course, exercise: &Exercise, files: Files) -> Result<Self> {
        Self::cut_at(course, exercise, exercise.place(), files)
    }

    /// `files` go by today's paths, though they were read at `place`.
    fn cut_at(course: &Course, exercise: &Exercise, place: Place, files: Files) -> Result<Self> {
        let Some(name) = &exercise.function else { return Ok(Self::Whole(files)) };
        let path = &exercise.path;
        let source = files.get(path).with_context(|| format!("there is no file {path}"))?.text();
        let source = exercise.reworded(source);
        let source = match outline::outline(&source) {
            Ok(_) => source,
            Err(_) => without_neighbours(course, exercise, place.path, source)?,
        };
        let Ok(items) = outline::outline(&source) else { return Ok(Self::Whole(files)) };

        let reference = course.text(path)?;
        let known = outline::outline(&reference)?;
        let ours = outline::find(&known, name)?;
        let name = place.old_name.unwrap_or(&ours.name);
        let theirs = outline::find(&items, name)
            .ok()
            .with_context(|| format!("{} no longer has `{name}`", place.path))?;
        let home = helpers::Home { course, path, items: &known };
        let (helpers, mut imports) = helpers::needed_by(theirs, &source, &items, &home);
        if place.path != path {
            for import in &mut imports {
                import.text = moved::from_the_root(&import.text, place.path);
            }
        }
        let function = Piece::of(&source, theirs);
        let indent = outline::indent_at(&source, theirs.range.start);
        let text = format!("{indent}{}", moved::fitted(&source, theirs, &reference, ours));
        let fitted = Piece { text, line: function.line };
        Ok(Self::Function { function, fitted, helpers, imports, source })
    }

    /// Whether this is the starter; or an earlier release's blank, whose words may differ.
    pub(crate) fn is_untouched(&self, course: &Course, exercise: &Exercise) -> Result<bool> {
        if let Self::Function { function, .. } = self {
            let solid: String = function.text.split_whitespace().collect();
            let blank = solid.split_once(&format!("{{todo!(\"exercise{}:", exercise.name));
            let goal = blank.and_then(|(_, rest)| rest.strip_suffix("\")}"));
            if goal.is_some_and(|goal| !goal.replace("\\\"", "").contains('"')) {
                return Ok(true);
            }
        }
        Ok(self.fingerprint() == Self::starter(course, exercise)?.fingerprint())
    }

    /// Changes when the learner changes this exercise, and not when they change a neighbour.
    pub(crate) fn fingerprint(&self) -> String {
        match self {
            Self::Function { function, helpers, .. } => tree::digest(
                [function].into_iter().chain(helpers).map(|piece| piece.text.as_bytes()),
            ),
            Self::Whole(files) => {
                tree::digest(files.iter().flat_map(|(path, file)| [path.as_bytes(), &file.bytes]))
            }
            Self::Missing(why) => tree::digest([why.as_bytes()]),
        }
    }

    /// Changes whenever the verdict might.
    pub(crate) fn digest(&self) -> String {
        let imports = if let Self::Function { imports, .. } = self { &imports[..] } else { &[] };
        tree::digest(
            imports
                .iter()
                .map(|piece| piece.text.as_bytes())
                .chain([self.fingerprint().as_bytes()]),
        )
    }

    /// The line on which the function starts.
    pub(crate) fn line(&self) -> Option<usize> {
        let Self::Function { function, .. } = self else { return None };
        let preamble =
            function.text.lines().take_while(|line| line.trim_start().starts_with(['/', '#']));
        Some(function.line + preamble.count())
    }
}

/// A bracket left open in another exercise of the file `path` is that exercise's problem.
fn without_neighbours(
    course: &Course,
    exercise: &Exercise,
    path: &str,
    mut source: String,
) -> Result<String> {
    for other in course.exercises.iter().filter(|other| other.name != exercise.name) {
        if let Some(name) = &other.function
            && other.places().any(|place| place.path == path)
        {
            source = layout::without_function(&source, &course.text(&other.path)?, name);
        }
    }
    Ok(source)
}

fn read_files(course: &Course, exercise: &Exercise, from: &str, folder: &Path) -> Result<Files> {
    let path = folder.join(from);
    ensure!(path.exists(), "there is no {from}");
    if course.files.contains_key(&exercise.path) {
        return Ok(Files::from([(exercise.path.clone(), File::new(tree::read(&path)?))]));
    }
    // What a learner deleted comes back, since the crate around it may not build without it.
    let mut files = course.start_of(exercise)?;
    let mut size = 0;
    for name in tree::walk(&path, |name, _| {
        name == "target" || name.ends_with("__pycache__") || name.ends_with(".DS_Store")
    })? {
        size += path.join(&name).metadata()?.len();
        ensure!(
            size <= MAX_FOLDER_BYTES,
            "{} holds more than {} MiB",
            exercise.path,
            MAX_FOLDER_BYTES >> 20
        );
        files.insert(format!("{}/{name}", exercise.path), File::read(&path.join(name))?);
    }
    Ok(files)
}
