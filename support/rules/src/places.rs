//! The files that a deny or ask rule is about, and whether a path leads to one: by naming it, by a
//! wildcard, or by taking a whole folder along.
//!
//! Case is ignored, as macOS and Windows ignore it. Links in the rule are followed, so that a file
//! has no second name.

use std::path::{Component, Path, PathBuf};

use globset::GlobMatcher;
use walkdir::{DirEntry, WalkDir};

use crate::shell::Match;
use crate::wildcard;

/// Past this many files in a folder, we stop looking, and the answer is "maybe".
const MAX_ENTRIES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// One file or folder.
    Under(PathBuf),
    /// Whatever fits, from this folder on.
    Below(PathBuf, GlobMatcher),
    /// The same, and also whatever fits outside that folder.
    Anywhere(PathBuf, GlobMatcher),
}

impl Place {
    fn is_at(&self, path: &Path, base: &Path) -> bool {
        match (self, path.strip_prefix(base)) {
            (Self::Under(_), rest) => rest.is_ok(),
            (Self::Below(_, glob) | Self::Anywhere(_, glob), Ok(rest)) => glob.is_match(rest),
            (Self::Below(..), Err(_)) => false,
            (Self::Anywhere(_, glob), Err(_)) => glob.is_match(path),
        }
    }
}

/// Places as they are on the disk now, each with one folded name of its folder.
pub(crate) struct Places<'a>(Vec<(PathBuf, &'a Place)>);

impl<'a> Places<'a> {
    pub(crate) fn new(places: &'a [Place]) -> Self {
        let mut named = Vec::new();
        for place in places {
            let (Place::Under(base) | Place::Below(base, _) | Place::Anywhere(base, _)) = place;
            let real = disk::real_path(base).ok().filter(|real| real != base);
            named.extend(real.iter().chain([base]).map(|name| (folded(name), place)));
        }
        Self(named)
    }

    /// Those that can be found without a search.
    pub(crate) fn named_in_full(mut self) -> Self {
        self.0.retain(|(_, place)| matches!(place, Place::Under(_)));
        self
    }

    /// Whether `path` is one of the places, or is in one.
    pub(crate) fn hold(&self, path: &Path) -> bool {
        let path = folded(path);
        self.0.iter().any(|(base, place)| {
            // For a path in the workspace, the folders that the workspace is in do not count.
            let counts = |folder: &&Path| folder.starts_with(base) || !path.starts_with(base);
            path.ancestors().take_while(counts).any(|folder| place.is_at(folder, base))
        })
    }

    /// Looks on the disk at what `path` stands for, if it has a `*` or ends in `**`.
    pub(crate) fn are_reached_from(&self, path: &Path) -> Match {
        let is_whole = path.ends_with("**");
        let path = path.parent().filter(|_| is_whole).unwrap_or(path);
        let is_plain = |path: &&Path| !path.to_string_lossy().contains('*') || path.exists();
        let start = path.ancestors().find(is_plain).unwrap_or(path);
        let names: Vec<_> = path.iter().skip(start.iter().count()).collect();
        if names.is_empty() && !is_whole {
            return Match::No;
        }

        let matters = |entry: &DirEntry| {
            let wanted = entry.depth().checked_sub(1).and_then(|index| names.get(index));
            let name = entry.file_name().to_string_lossy();
            wanted.is_none_or(|wanted| bash_would_take(&wanted.to_string_lossy(), &name))
                && (!entry.file_type().is_dir() || self.may_be_inside(&folded(entry.path())))
        };
        let walk = WalkDir::new(start).max_depth(if is_whole { usize::MAX } else { names.len() });
        for (count, entry) in walk.into_iter().filter_entry(matters).flatten().enumerate() {
            // A `*` here may have been a `?` in the line, so what it finds is not certain.
            let found = match entry.depth().cmp(&names.len()) {
                _ if count >= MAX_ENTRIES => return Match::Maybe,
                std::cmp::Ordering::Less => false,
                std::cmp::Ordering::Equal => self.hold(entry.path()),
                std::cmp::Ordering::Greater => self.include(&folded(entry.path())),
            };
            if found {
                return if names.is_empty() { Match::Yes } else { Match::Maybe };
            }
        }
        Match::No
    }

    fn include(&self, path: &Path) -> bool {
        self.0.iter().any(|(base, place)| place.is_at(path, base))
    }

    fn may_be_inside(&self, folder: &Path) -> bool {
        self.0.iter().any(|(base, place)| {
            matches!(place, Place::Anywhere(..))
                || base.starts_with(folder)
                || folder.starts_with(base)
        })
    }
}

fn bash_would_take(pattern: &str, name: &str) -> bool {
    (pattern.starts_with('.') || !name.starts_with('.')) && wildcard::exactly(pattern, name)
}

/// One spelling for all that some file system treats as one name. Windows also ignores a name's
/// final dots and spaces, and `.env::$DATA` is `.env` there.
fn folded(path: &Path) -> PathBuf {
    let fold = |part: Component| {
        let name = part.as_os_str().to_string_lossy().to_uppercase().to_lowercase();
        match part {
            Component::Normal(_) if cfg!(windows) => {
                name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned()
            }
            _ => name,
        }
    };
    path.components().map(fold).collect()
}
