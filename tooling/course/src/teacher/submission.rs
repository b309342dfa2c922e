//! What a learner handed in: a folder, or a zip file.
//!
//! Only the answers are judged. A submission's tests, snapshots and manifests are never read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::unzip::{NOT_THE_WORKSPACE, unzip};
use crate::exercise::{Answer, Course, Exercise};
use crate::{learner, screen};

/// How many folders deep a workspace is looked for.
const MAX_DEPTH: usize = 12;

pub(super) struct Submission<'a> {
    pub(super) answers: Vec<Answer>,
    pub(super) came_solved: BTreeSet<&'a str>,
    /// Why none of it could be read.
    pub(super) problem: Option<String>,
}

impl<'a> Submission<'a> {
    /// One that cannot be read has every answer missing, and costs nobody else their grade.
    pub(super) fn read(course: &'a Course, chosen: &[&Exercise], path: &Path) -> Self {
        Self::open(course, chosen, path).unwrap_or_else(|error| {
            let problem = format!("{error:#}");
            screen::note(format!("warning: {}: {problem}", path.display()));
            let answers = vec![Answer::Missing(problem.clone()); chosen.len()];
            Self { answers, came_solved: BTreeSet::new(), problem: Some(problem) }
        })
    }

    fn open(course: &'a Course, chosen: &[&Exercise], path: &Path) -> Result<Self> {
        let unpacked = tempfile::tempdir()?;
        let mut folder = find_workspace(course, path)?;
        if is_zip(&folder) {
            unzip(course, &folder, unpacked.path())?;
            folder = unpacked.path().to_owned();
        }
        let answers = chosen.iter().map(|exercise| Answer::read(course, exercise, &folder));
        let came_solved = learner::came_solved(course, &folder);
        Ok(Self { answers: answers.collect(), came_solved, problem: None })
    }
}

/// Unpacking an archive often adds folders round the workspace, and so does a learning platform.
fn find_workspace(course: &Course, path: &Path) -> Result<PathBuf> {
    let is_workspace = |folder: &Path| {
        course.exercises.iter().flat_map(Exercise::paths).any(|path| folder.join(path).exists())
    };
    if is_zip(path) || is_workspace(path) {
        return Ok(path.to_owned());
    }
    let (mut found, mut zips) = (Vec::new(), Vec::new());
    let mut waiting = vec![(path.to_owned(), 1)];
    while let Some((folder, depth)) = waiting.pop() {
        for inner in folders_and_zips(&folder) {
            if NOT_THE_WORKSPACE.iter().any(|name| inner.ends_with(name)) {
                continue;
            } else if is_zip(&inner) {
                zips.push(inner);
            } else if is_workspace(&inner) {
                found.push(inner);
            } else if depth < MAX_DEPTH && !inner.is_symlink() {
                waiting.push((inner, depth + 1));
            }
        }
    }
    if found.is_empty() {
        found = zips;
    }
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => bail!("it holds no workspace"),
        _ => bail!("it holds several workspaces; to grade each, name {}/*", path.display()),
    }
}

/// The submissions that the command line names. Windows' shells leave `*` and `*.zip` as they are.
pub(super) fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for argument in arguments {
        let beside = || folders_and_zips(&Path::new(".").join(argument.with_file_name("")));
        if argument.ends_with("*") {
            paths.extend(beside());
        } else if argument.ends_with("*.zip") {
            paths.extend(beside().into_iter().filter(|path| is_zip(path)));
        } else if argument.is_file() && !is_zip(argument) {
            let name = argument.display();
            screen::note(format!(
                "warning: {name} is not a .zip, and is left out; unpack it first"
            ));
        } else {
            ensure!(argument.exists(), "there is no folder or zip {}", argument.display());
            paths.push(argument.clone());
        }
    }
    ensure!(!paths.is_empty(), "there is no folder or zip to grade");
    Ok(paths)
}

/// Each one's name, without `.zip`; or its whole path if two have the same name.
pub(super) fn names(paths: &[PathBuf]) -> Vec<String> {
    let last = |path: &PathBuf| {
        let name = if is_zip(path) { path.file_stem() } else { path.file_name() };
        let name = name
            .map(ToOwned::to_owned)
            .or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let name = |path: &PathBuf| match paths.iter().filter(|other| last(other) == last(path)).count()
    {
        1 => last(path),
        _ => path.display().to_string(),
    };
    paths.iter().map(|path| name(path).replace(char::is_control, " ")).collect()
}

fn folders_and_zips(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = entries.filter(|path| path.is_dir() || is_zip(path)).collect();
    paths.sort();
    paths
}

fn is_zip(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}
