//! Says why the compiler cannot see something that is plainly in the learner's workspace.
//!
//! A check takes one function, and what was added to its file for it. That is why no exercise
//! waits for another; and it is why a helper elsewhere, or a new field, is not there.

use std::collections::BTreeSet;
use std::path::Path;

use crate::exercise::{Course, Exercise};
use crate::outline::{self, Item, Shape, flatten};
use crate::tree;

/// A sentence or two for each name in `errors` that the learner wrote and the check left out.
pub(super) fn explain(
    course: &Course,
    exercise: &Exercise,
    root: &Path,
    errors: &str,
) -> BTreeSet<String> {
    let headings = errors.lines().filter(|line| line.starts_with("error"));
    let names: BTreeSet<&str> =
        headings.flat_map(|line| line.split('`').skip(1).step_by(2)).flat_map(words).collect();
    let mut found = BTreeSet::new();
    for path in tree::files(root).unwrap_or_default() {
        let is_taken_whole =
            exercise.function.is_none() && Path::new(&path).starts_with(&exercise.path);
        let is_code = path.ends_with(".rs") && path.contains("/src/");
        if is_taken_whole || !(is_code || path.ends_with("/Cargo.toml")) {
            continue;
        }
        let ours = course.text(&path).unwrap_or_default();
        match tree::read(&root.join(&path)) {
            Ok(theirs) if theirs == ours => {}
            Ok(theirs) if is_code => found.extend(in_code(exercise, &path, &theirs, &ours, &names)),
            Ok(theirs) => found.extend(in_manifest(&path, &theirs, &ours, &names)),
            Err(_) => {}
        }
    }
    found
}

fn in_code(
    exercise: &Exercise,
    path: &str,
    theirs: &str,
    ours: &str,
    names: &BTreeSet<&str>,
) -> Vec<String> {
    let (Ok(items), Ok(known)) = (outline::outline(theirs), outline::outline(ours)) else {
        return Vec::new();
    };
    let home = &exercise.path;
    let explain = |item: &Item| {
        let name = item.short_name.rsplit("::").next()?;
        let code = &theirs[item.range.clone()];
        let line = outline::line_number(theirs, item.range.start);
        let Some(old) = flatten(&known).find(|old| old.name == item.name) else {
            let is_other_file = item.name.starts_with("mod ") && code.ends_with(';');
            return (names.contains(name) && (path != home || is_other_file)).then(|| {
                format!(
                    "`{name}` is at {path}:{line}, but a check takes your code from {home} alone, \
                     so that no exercise can break another. Move what you need into that file."
                )
            });
        };
        // Of a function only the heading, since its body may be another exercise.
        let outside = |item: &Item, source: &str| {
            let end = item.body.as_ref().map_or(item.range.end, |body| body.start);
            let lines = source[item.range.start..end].lines().map(str::trim);
            let code = lines.filter(|line| !line.starts_with("//")).flat_map(words);
            code.map(str::to_owned).collect::<BTreeSet<_>>()
        };
        let (new, old) = (outside(item, theirs), outside(old, ours));
        let is_own = path == home
            && exercise
                .function
                .as_ref()
                .is_some_and(|own| [&item.name, &item.short_name].contains(&own));
        (names.contains(name) && new != old && !is_own).then(|| {
            format!(
                "You changed `{name}` at {path}:{line}, but a check uses the course's `{name}`, \
                 since the other exercises and the tests are written for it. Put it back, and keep \
                 what you need in a local variable, or in a new type or function in {home}."
            )
        })
    };
    flatten(&items).filter(|item| item.shape == Shape::Other).filter_map(explain).collect()
}

fn in_manifest(path: &str, theirs: &str, ours: &str, names: &BTreeSet<&str>) -> Vec<String> {
    let crates = |text: &str| -> Option<BTreeSet<String>> {
        let manifest: toml::Table = text.parse().ok()?;
        let listed = manifest.get("dependencies")?.as_table()?.keys();
        Some(listed.map(|name| name.replace('-', "_")).collect())
    };
    let (theirs, ours) = (crates(theirs).unwrap_or_default(), crates(ours).unwrap_or_default());
    let added = theirs.difference(&ours).filter(|name| names.contains(name.as_str()));
    let explain = |name| {
        format!(
            "You added `{name}` to {path}, but a check has only the course's crates, so that it \
             needs no network. The exercise can be done with those."
        )
    };
    added.map(explain).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
