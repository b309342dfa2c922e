//! Before the first exercise: `init` and `prepare`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::show;
use crate::exercise::{Course, Exercise, REFERENCE, quiet_manifest};
use crate::judge::Bench;
use crate::{screen, tree};

/// Bare `cargo course`, outside a workspace.
pub(crate) fn welcome(root: &Path) -> Result<()> {
    let exercises = Course::load(root)?.exercises;
    screen::paragraphs(&format!(
        "This is the course itself, with all {} exercises solved. To do them, make your own workspace:\n\n    \
         cargo course init ../my-agent\n    cd ../my-agent\n    cargo course watch",
        exercises.len()
    ));
    screen::say(
        "`cargo course list` shows the exercises, and `cargo course --help` the other commands.",
    );
    Ok(())
}

pub(crate) fn init(root: &Path, folder: &Path, from: Option<&str>, solved: bool) -> Result<()> {
    let course = Course::load(root)?;
    let first = from.map(|wanted| chapter(root, wanted)).transpose()?.unwrap_or_default();
    let unsolved: Vec<&Exercise> =
        course.exercises.iter().filter(|exercise| !solved && exercise.chapter >= first).collect();
    make_workspace(root, &course, folder, &unsolved)?;

    let name = folder.to_string_lossy();
    let quoted = if name.contains(' ') { format!("\"{name}\"") } else { name.to_string() };
    screen::paragraphs(&format!("Your workspace is in {name}. {}", show::workload(&unsolved)));
    screen::say(format!("    cd {quoted}\n    cargo course watch"));
    Ok(())
}

/// A chapter by its folder's name, or by its number alone: `s07`.
fn chapter(root: &Path, wanted: &str) -> Result<String> {
    let chapters = tree::chapters(root)?;
    let wanted = wanted.trim_end_matches(['/', '\\']);
    let found =
        chapters.iter().find(|name| *name == wanted || name.split('-').next() == Some(wanted));
    found.cloned().with_context(|| {
        format!("there is no chapter `{wanted}`; there are {}", chapters.join(", "))
    })
}

pub(crate) fn make_workspace(
    root: &Path,
    course: &Course,
    folder: &Path,
    unsolved: &[&Exercise],
) -> Result<()> {
    let is_free =
        !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} is already in use, and nothing in it was touched; name a new or empty folder",
        folder.display()
    );
    let mut files = course.starter(unsolved.iter().copied())?;
    course.give_tests(&mut files)?;
    files.retain(|path, _| {
        !["exercises/", ".ci/", ".github/"].iter().any(|folder| path.starts_with(folder))
    });
    if !unsolved.is_empty() {
        files.insert(
            "README.md".into(),
            tree::File::new(include_str!("workspace_readme.md").into()),
        );
        quiet_manifest(&mut files)?;
    }
    files.extend(
        course.files.iter().map(|(path, file)| (format!("{REFERENCE}/{path}"), file.clone())),
    );

    let was_there = folder.exists();
    let written = tree::store(&files, folder).and_then(|()| copy_vendored(root, folder));
    if written.is_err() {
        // The folder held nothing before, and half a workspace would block the next try.
        _ = fs::remove_dir_all(folder);
        _ = was_there.then(|| fs::create_dir(folder));
    }
    written
}

/// A room with no network has its dependencies in `vendor/`, which `.cargo/config.toml` points at.
fn copy_vendored(root: &Path, folder: &Path) -> Result<()> {
    let vendor = root.join("vendor");
    for name in if vendor.is_dir() { tree::walk(&vendor, |_, _| false)? } else { Vec::new() } {
        tree::File::read(&vendor.join(&name))?.write(&folder.join("vendor").join(name))?;
    }
    Ok(())
}

pub(crate) fn prepare(root: &Path) -> Result<()> {
    let course = Course::load(root)?;
    let fetched =
        process::cargo().arg("fetch").current_dir(root).status().context("cannot start cargo")?;
    ensure!(
        fetched.success(),
        "cargo could not download the dependencies; docs/teaching.md shows how to work with no network"
    );
    let bench = Bench::open(root, &course)?;
    let mut built = Vec::new();
    for exercise in &course.exercises {
        let folder = &exercise.checkpoint.folder;
        if !built.contains(&folder) {
            screen::say(format!("Building the checkpoints in {folder}..."));
            let build = bench.build(&course.files, &[exercise])?;
            ensure!(build.succeeded, "{folder} does not build here:\n{}", build.log);
            built.push(folder);
        }
    }
    screen::say("Ready. From here on, this workspace needs no network.");
    Ok(())
}
