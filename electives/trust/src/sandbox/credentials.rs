//! Where the user's keys really are. The list of places is the gate's.

use std::fs;
use std::path::{Path, PathBuf};

/// The real places of the usual keys of whoever lives in `home`, and of `more`. They need not exist.
pub(crate) fn credentials(home: &Path, more: &Path) -> Vec<PathBuf> {
    let mut places = rules::secrets::in_home(home);
    places.push(more.into());

    // People keep `~/.aws/credentials` among their dotfiles, and link to it.
    let entries = places.iter().flat_map(fs::read_dir).flatten().flatten();
    let links: Vec<_> = entries.map(|entry| entry.path()).filter(|it| it.is_symlink()).collect();
    places.into_iter().chain(links).map(|it| disk::real_path(&it).unwrap_or(it)).collect()
}
