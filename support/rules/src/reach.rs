//! The files on the disk that a path stands for, if it has a `*` or ends in `**`.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::shell::Walk;
use crate::wildcard;

/// One step of the search.
pub(crate) enum Reached {
    /// The path fits this file or folder itself.
    Named(DirEntry),
    /// It is inside a folder that is taken whole.
    Inside(DirEntry),
    /// The search is over its limit, so anything may follow.
    TooMany,
}

pub(crate) fn has_wildcard(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().contains(&b'*') && !path.exists()
}

/// `path` without its final `**`, if it has one.
pub(crate) fn whole_folder(path: &Path) -> Option<&Path> {
    path.parent().filter(|_| path.ends_with("**"))
}

/// Looks at no more than `limit` entries, and only into the folders that `matter`.
pub(crate) fn reached<'a>(
    path: &'a Path,
    walk: Option<&'a Walk>,
    limit: usize,
    matter: impl Fn(&Path) -> bool + 'a,
) -> impl Iterator<Item = Reached> + 'a {
    let (is_whole, path) = (whole_folder(path).is_some(), whole_folder(path).unwrap_or(path));
    let start = path.ancestors().find(|path| !has_wildcard(path)).unwrap_or(path);
    let names: Vec<_> = path.iter().skip(start.iter().count()).collect();
    let depth = names.len();

    let is_taken = move |entry: &DirEntry| {
        let (name, is_folder) = (entry.file_name(), entry.file_type().is_dir());
        let fits = match entry.depth().checked_sub(1).map(|index| names.get(index)) {
            None => true,
            Some(Some(wanted)) => {
                bash_would_take(&wanted.to_string_lossy(), &name.to_string_lossy())
            }
            Some(None) => walk.is_none_or(|walk| !walk.skips(name, is_folder)),
        };
        fits && (!is_folder || matter(entry.path()))
    };
    let entries = WalkDir::new(start).max_depth(if is_whole { usize::MAX } else { depth });
    let entries = entries.into_iter().filter_entry(is_taken).flatten();
    let most = if is_whole || depth > 0 { limit + 1 } else { 0 };
    entries.take(most).enumerate().filter_map(move |(count, entry)| {
        let is_picked = |walk: &Walk| {
            let below = entry.path().strip_prefix(start).unwrap_or(entry.path());
            !entry.file_type().is_dir() && walk.picks(below)
        };
        match entry.depth().cmp(&depth) {
            _ if count == limit => Some(Reached::TooMany),
            std::cmp::Ordering::Less => None,
            std::cmp::Ordering::Equal => Some(Reached::Named(entry)),
            _ => walk.is_none_or(is_picked).then_some(Reached::Inside(entry)),
        }
    })
}

fn bash_would_take(pattern: &str, name: &str) -> bool {
    (pattern.starts_with('.') || !name.starts_with('.')) && wildcard::exactly(pattern, name)
}
