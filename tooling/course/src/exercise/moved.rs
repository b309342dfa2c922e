//! An answer may have been written for an earlier release, in which its function stood elsewhere,
//! or called things by other names.

use serde::Deserialize;

use super::Exercise;
use super::starter::occurrences;
use crate::outline::Item;

/// An entry of `was`: where a release had the exercise's code, or what that code then had to say.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a path, { path, function } or { replace, with }")]
pub(super) enum Was {
    Moved(String),
    Renamed { path: String, function: String },
    Reworded { replace: String, with: String, when: Option<String> },
}

/// Where to look for an answer.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) path: &'a str,
    /// The function's name there, if that is not its name today.
    pub(super) old_name: Option<&'a str>,
}

impl Exercise {
    pub(super) fn place(&self) -> Place<'_> {
        Place { path: &self.path, old_name: None }
    }

    /// Today's place, and then the earlier ones.
    pub(super) fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let earlier = self.was.iter().filter_map(|was| match was {
            Was::Moved(path) => Some(Place { path, old_name: None }),
            Was::Renamed { path, function } => Some(Place { path, old_name: Some(function) }),
            Was::Reworded { .. } => None,
        });
        [self.place()].into_iter().chain(earlier)
    }

    /// A learner's file in today's words. Its lines keep their numbers.
    pub(super) fn reworded(&self, mut source: String) -> String {
        for was in &self.was {
            let Was::Reworded { replace, with, when } = was else { continue };
            if when.as_ref().is_some_and(|sign| occurrences(&source, sign).is_empty()) {
                continue;
            }
            for found in occurrences(&source, replace).into_iter().rev() {
                // `shell::` is not the end of `rules::shell::`, or of `my_shell::`.
                let before = &source[..found.start];
                if !before.ends_with("::")
                    && !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                {
                    let breaks = "\n".repeat(source[found.clone()].matches('\n').count());
                    source.replace_range(found, &format!("{with}{breaks}"));
                }
            }
        }
        source
    }
}

/// The learner's function, with the name and the visibility that the course's callers expect.
pub(super) fn fitted(source: &str, theirs: &Item, reference: &str, ours: &Item) -> String {
    let (Some(old), Some(new)) = (&theirs.heading, &ours.heading) else {
        return source[theirs.range.clone()].to_owned();
    };
    [
        &source[theirs.range.start..old.visibility.start],
        &reference[new.visibility.clone()],
        &source[old.visibility.end..old.name.start],
        &reference[new.name.clone()],
        &source[old.name.end..theirs.range.end],
    ]
    .concat()
}

/// A `use` line of the file `path`, so written that it means the same anywhere in its crate.
pub(super) fn from_the_root(import: &str, path: &str) -> String {
    let file = path.split_once("/src/").map_or("", |(_, file)| file).trim_end_matches(".rs");
    let is_module = |part: &&str| !["mod", "lib", "main"].contains(part);
    let mut module: Vec<&str> = file.split('/').filter(is_module).collect();
    let mut rest = import.trim_start_matches("use ");
    if !rest.starts_with("self::") && !rest.starts_with("super::") {
        return import.to_owned();
    }
    rest = rest.trim_start_matches("self::");
    while let Some(above) = rest.strip_prefix("super::") {
        module.pop();
        rest = above;
    }
    format!("use {}", [&["crate"], &module[..], &[rest]].concat().join("::"))
}
