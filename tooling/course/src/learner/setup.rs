//! Before the first exercise: `init` and `prepare`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::progress::Progress;
use super::{head_start, planted, show};
use crate::exercise::{Course, Exercise, REFERENCE, quiet_manifest};
use crate::judge::Bench;
use crate::{screen, tree};

#[derive(clap::Args)]
pub(crate) struct InitFlags {
    /// A new or empty folder
    dir: PathBuf,
    /// Start at this chapter or elective; the chapters before it come solved
    #[arg(long, value_name = "CHAPTER")]
    from: Option<String>,
    /// Leave only these exercises or chapters to do; all others come solved
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "from")]
    only: Vec<String>,
    /// Every exercise comes solved: the teacher's key
    #[arg(long, conflicts_with_all = ["from", "only"])]
    solved: bool,
}

/// Bare `cargo course`, outside a workspace.
pub(crate) fn welcome(root: &Path) -> Result<()> {
    let course = Course::load(root)?;
    screen::paragraphs(&format!(
        "This is the course itself, with every exercise solved. To do its {}, make your own workspace:\n\n    \
         cargo course init ../my-agent\n    cd ../my-agent\n    cargo course watch",
        required(course.select(&[])?).len()
    ));
    screen::say(
        "`cargo course list` shows the exercises, and `cargo course --help` the other commands.",
    );
    Ok(())
}

pub(crate) fn init(root: &Path, flags: &InitFlags) -> Result<()> {
    let course = Course::load(root)?;
    let to_do = match &flags.from {
        _ if flags.solved => Vec::new(),
        Some(chapter) => from_chapter(&course, chapter)?,
        None => course.select(&flags.only)?,
    };
    let mut unsolved = to_do.clone();
    if !flags.solved && flags.only.is_empty() {
        unsolved.retain(|exercise| !exercise.is_elective);
        unsolved.extend(course.exercises.iter().filter(|exercise| exercise.is_elective));
    }
    make_workspace(root, &course, &flags.dir, &unsolved, &to_do)?;
    if let Err(why) = head_start::give(&course, root, &flags.dir) {
        _ = fs::remove_dir_all(flags.dir.join("target"));
        screen::note(format!("The workspace will build all its dependencies again: {why:#}"));
    }
    let to_do = if flags.only.is_empty() { required(to_do) } else { to_do };

    let name = flags.dir.to_string_lossy();
    let quoted = if name.contains(' ') { format!("\"{name}\"") } else { name.to_string() };
    screen::paragraphs(&format!("Your workspace is in {name}. {}", show::workload(&to_do)));
    let elective = to_do.first().filter(|first| first.is_elective);
    let elective = elective.map(|first| format!(" {}", first.chapter)).unwrap_or_default();
    screen::say(format!("    cd {quoted}\n    cargo course watch{elective}"));
    screen::say("\nThat shows your first task, and builds its checkpoint while you read.");
    Ok(())
}

/// These without the optional ones, unless those are all that there is.
fn required(mut exercises: Vec<&Exercise>) -> Vec<&Exercise> {
    if !exercises.iter().all(|exercise| exercise.is_optional()) {
        exercises.retain(|exercise| !exercise.is_optional());
    }
    exercises
}

/// That chapter and those after it; or, since electives have no order, that elective alone.
fn from_chapter<'a>(course: &'a Course, wanted: &str) -> Result<Vec<&'a Exercise>> {
    let own = course.chapter(wanted).with_context(|| {
        format!("there is no chapter `{wanted}`; there are {}", course.chapters().join(", "))
    })?;
    if own[0].is_elective {
        return Ok(own);
    }
    let mut chapters = course.select(&[])?;
    chapters.retain(|exercise| exercise.number >= own[0].number);
    Ok(chapters)
}

/// `to_do` is `unsolved` without the electives that nobody asked for.
pub(crate) fn make_workspace(
    root: &Path,
    course: &Course,
    folder: &Path,
    unsolved: &[&Exercise],
    to_do: &[&Exercise],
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
        files
            .insert("README.md".into(), tree::File::new(include_str!("template/README.md").into()));
        files.insert(".github/workflows/checks.yml".into(), workflow(to_do));
        planted::add_notice(course, &mut files)?;
        quiet_manifest(&mut files)?;
    }
    files.extend(
        course.files.iter().map(|(path, file)| (format!("{REFERENCE}/{path}"), file.clone())),
    );

    let was_there = folder.exists();
    let names = course.exercises.iter().map(|exercise| exercise.name.clone());
    let solved = names.filter(|name| unsolved.iter().all(|exercise| exercise.name != *name));
    let written = tree::store(&files, folder)
        .and_then(|()| Progress::new(Some(solved.collect())).save(folder))
        .and_then(|()| copy_vendored(root, folder));
    if written.is_err() {
        // The folder held nothing before, and half a workspace would block the next try.
        _ = fs::remove_dir_all(folder);
        _ = was_there.then(|| fs::create_dir(folder));
    }
    written
}

/// For a workspace that is pushed to GitHub: a check for each of these exercises' chapters.
fn workflow(to_do: &[&Exercise]) -> tree::File {
    let mut workflow = include_str!("template/checks.yml").replace("\r\n", "\n");
    for exercises in to_do.chunk_by(|a, b| a.chapter == b.chapter) {
        let chapter = &exercises[0].chapter;
        workflow += &format!("      - name: {chapter}\n");
        workflow += "        if: ${{ !cancelled() }}\n";
        workflow += &format!("        run: cargo course check {chapter}\n");
    }
    tree::File::new(workflow)
}

/// A room with no network has its dependencies in `vendor/`, which `.cargo/config.toml` points at.
fn copy_vendored(root: &Path, folder: &Path) -> Result<()> {
    let vendor = root.join("vendor");
    for name in if vendor.is_dir() { tree::walk(&vendor, |_, _| false)? } else { Vec::new() } {
        tree::File::read(&vendor.join(&name))?.write(&folder.join("vendor").join(name))?;
    }
    Ok(())
}

pub(crate) fn prepare(root: &Path, names: &[String]) -> Result<()> {
    let course = Course::load(root)?;
    let chosen = course.select(names)?;
    let chosen = if names.is_empty() { required(chosen) } else { chosen };
    let fetched =
        process::cargo().arg("fetch").current_dir(root).status().context("cannot start cargo")?;
    ensure!(
        fetched.success(),
        "cargo could not download the dependencies; docs/teaching.md shows how to work with no network"
    );
    let bench = Bench::open(root, &course)?.explaining_waits();
    let mut built = Vec::new();
    for exercise in &chosen {
        let folder = &exercise.checkpoint.folder;
        if !built.contains(&folder) {
            screen::say(format!("Building the checkpoints in {folder}..."));
            let build = bench.warm_up(exercise)?;
            ensure!(build.succeeded, "{folder} does not build here:\n{}", build.log);
            built.push(folder);
        }
    }
    for exercises in chosen.chunk_by(|a, b| a.chapter == b.chapter) {
        let chapter = &exercises[0].chapter;
        screen::say(format!("Building the programs of {chapter}..."));
        let mut cargo = process::cargo();
        cargo.args(["build", "--quiet", "--bins", "--examples", "--package", chapter]);
        let built = cargo.current_dir(root).status().context("cannot start cargo")?;
        ensure!(
            built.success(),
            "{chapter} does not build as it stands; mend it, and prepare again"
        );
    }
    screen::say("Ready. From here on, this workspace needs no network.");
    Ok(())
}
