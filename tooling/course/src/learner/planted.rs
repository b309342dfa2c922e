//! Lets a learner's own binaries say which planted bugs they still hold.
//!
//! The workspace's copy of `terminal::run` gains `template/planted.rs`, which reads the notes in
//! `.course/planted/`. A note holds a whole function as it last failed. So it does not point at
//! the bug, and any change to the function ends the notice until a check fails again.

use anyhow::{Context, Result};

use crate::exercise::{Course, Exercise, Kind};
use crate::outline;
use crate::tree::{File, Files};

const RUN: &str = "support/terminal/src/run.rs";

/// Puts the notice, and a note for each bug, into a new workspace.
pub(super) fn add_notice(course: &Course, files: &mut Files) -> Result<()> {
    let Some(mut source) = files.get(RUN).map(File::text) else { return Ok(()) };
    let items = outline::outline(&source)?;
    let body = outline::find(&items, "run")?.body.clone().context("`run` has no body")?;
    source.insert_str(body.start + 1, "\n    let _notice = planted::Notice;");
    source += "\n#[path = \"planted.rs\"]\nmod planted;\n";
    files.insert(RUN.into(), File::new(source));
    let notice = File::new(include_str!("template/planted.rs").into());
    files.insert(RUN.replace("run.rs", "planted.rs"), notice);
    for exercise in &course.exercises {
        files.extend(note(course, exercise, None)?);
    }
    Ok(())
}

/// The note for an exercise with a bug: of the file `failed` if there is one, or of the starter.
pub(super) fn note(
    course: &Course,
    exercise: &Exercise,
    failed: Option<String>,
) -> Result<Option<(String, File)>> {
    let Exercise { kind: Kind::Find, function: Some(function), number, name, path, .. } = exercise
    else {
        return Ok(None);
    };
    let code_in = |source: String| {
        let body = outline::find(&outline::outline(&source).ok()?, function).ok()?.body.clone()?;
        Some(source[body].split_whitespace().collect::<String>())
    };
    let starter = course.start_of(exercise)?[path].text();
    let code = failed.and_then(code_in).or_else(|| code_in(starter)).context("no function")?;
    let programs = programs_with(course, exercise).join(" ");
    let goal = exercise.goal.split_whitespace().collect::<Vec<_>>().join(" ");
    let note = format!("{programs}\n{name}: {goal}\n{path}\n{code}\n");
    Ok(Some((format!(".course/planted/{number:03}-{name}"), File::new(note))))
}

/// The binaries that are built from this exercise's code.
fn programs_with<'a>(course: &'a Course, exercise: &'a Exercise) -> Vec<&'a str> {
    let mut programs = vec![exercise.chapter.as_str()];
    if exercise.path.ends_with("/main.rs") {
        return programs;
    }
    let crates = course.files.iter().filter_map(|(path, file)| {
        let name = path.strip_suffix("/Cargo.toml")?.trim_start_matches("electives/");
        let manifest: toml::Table = file.text().parse().ok()?;
        Some((name, manifest.get("dependencies")?.as_table()?.clone()))
    });
    let mut others: Vec<_> = crates.filter(|(name, _)| !name.contains('/')).collect();
    while let Some(at) =
        others.iter().position(|(_, needs)| programs.iter().any(|name| needs.contains_key(*name)))
    {
        programs.push(others.remove(at).0);
    }
    programs
}
