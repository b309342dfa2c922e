//! One exercise's code, cut out of a learner's files.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Course, Exercise, helpers, layout};
use crate::outline::{self, Item};
use crate::tree::{self, File, Files};

/// Room for a server with its libraries, or as a compiled program.
const MAX_FOLDER_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) enum Answer {
    /// A function of the file `source`, and what it needs that the course's file lacks.
    Function { source: String, function: Piece, helpers: Vec<Piece>, imports: Vec<Piece> },
    /// An extension's files; or a file too broken to cut up, for the compiler to explain.
    Whole(Files),
    /// Why there is nothing to judge.
    Missing(String),
}

/// Whole lines of a learner's file.
#[derive(Clone, PartialEq)]
pub(crate) struct Piece {
    pub(super) text: String,
    /// Where the first one stands in that file.
    pub(super) line: usize,
}

impl Piece {
    pub(super) fn of(source: &str, item: &Item) -> Self {
        let text = format!(
            "{}{}",
            outline::indent_at(source, item.range.start),
            &source[item.range.clone()]
        );
        Self { text, line: outline::line_number(source, item.range.start) }
    }
}

impl Answer {
    /// What the workspace in `folder` holds for `exercise`.
    pub(crate) fn read(course: &Course, exercise: &Exercise, folder: &Path) -> Self {
        let files = read_files(course, exercise, folder);
        files
            .and_then(|files| Self::cut(course, exercise, files))
            .unwrap_or_else(|error| Self::Missing(format!("{error:#}")))
    }

    pub(crate) fn starter(course: &Course, exercise: &Exercise) -> Result<Self> {
        Self::cut(course, exercise, course.start_of(exercise)?)
    }

    pub(crate) fn solution(course: &Course, exercise: &Exercise) -> Result<Self> {
        Self::cut(course, exercise, course.solution(exercise))
    }

    pub(crate) fn cut(course: &Course, exercise: &Exercise, files: Files) -> Result<Self> {
        let Some(name) = &exercise.function else { return Ok(Self::Whole(files)) };
        let path = &exercise.path;
        let source = files.get(path).with_context(|| format!("there is no file {path}"))?.text();
        let reference = course.text(path)?;

        // A bracket left open in a neighbouring exercise is that exercise's problem.
        let neighbours = course
            .exercises
            .iter()
            .filter(|other| other.path == *path && other.name != exercise.name);
        let neighbours = neighbours.filter_map(|other| other.function.as_deref());
        let parsed = outline::outline(&source).map(|items| (source.clone(), items)).or_else(|_| {
            let source = layout::without_functions(&source, &reference, neighbours);
            outline::outline(&source).map(|items| (source, items))
        });
        let Ok((source, items)) = parsed else { return Ok(Self::Whole(files)) };

        let known = outline::outline(&reference)?;
        let name = &outline::find(&known, name)?.name;
        let function = outline::find(&items, name)
            .ok()
            .with_context(|| format!("{path} no longer has `{name}`"))?;
        let (helpers, imports) = helpers::needed_by(function, &source, &items, &known);
        Ok(Self::Function { function: Piece::of(&source, function), helpers, imports, source })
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

fn read_files(course: &Course, exercise: &Exercise, folder: &Path) -> Result<Files> {
    let path = folder.join(&exercise.path);
    ensure!(path.exists(), "there is no {}", exercise.path);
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
