//! Where a path really leads.
//!
//! If `out` is a link to another folder, `out/new.txt` looks as if it were in the project and is
//! not. `fs::canonicalize` would tell, but it fails on a file that does not exist yet, which is
//! just the file that a write is about to make. Tidying the text is no better: `out/..` is the
//! parent of the link's *target*. So walk the path as the system would, one name at a time.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf, Prefix};

use anyhow::{Result, ensure};

use crate::cause::plain;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The absolute path with every link resolved, dangling ones too. The file need not exist.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    ensure!(!path.as_os_str().is_empty(), "the path is empty");
    ensure!(!path.as_os_str().as_encoded_bytes().contains(&0), "the path has a NUL character");
    let mut real = PathBuf::new();
    walk(&mut real, &std::path::absolute(path).map_err(plain)?, &mut 0)?;
    Ok(without_verbatim_prefix(spelled_as_on_disk(real)))
}

/// Moves `here`, which holds no links, along `path`.
fn walk(here: &mut PathBuf, path: &Path, links: &mut usize) -> Result<()> {
    for part in path.components() {
        match part {
            Component::Prefix(_) | Component::RootDir => here.push(part),
            Component::CurDir => {}
            Component::ParentDir => _ = here.pop(),
            Component::Normal(name) => {
                here.push(name);
                if is_link(here)? {
                    *links += 1;
                    ensure!(*links <= MAX_LINKS, "its links form a loop (over {MAX_LINKS} links)");
                    let target = fs::read_link(&here).map_err(plain)?;
                    here.pop();
                    walk(here, &target, links)?;
                }
            }
        }
    }
    Ok(())
}

fn is_link(path: &Path) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Ok(metadata) => Ok(metadata.is_symlink()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(false)
        }
        // What we may not look at could be a link to anywhere.
        Err(error) => Err(plain(error).into()),
    }
}

/// On Windows and macOS, `.GIT` opens `.git`. Ask the system to spell the part that exists.
fn spelled_as_on_disk(path: PathBuf) -> PathBuf {
    let respelled = path.ancestors().find_map(|existing| {
        let mut real = fs::canonicalize(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    });
    respelled.unwrap_or(path)
}

/// Windows answers `\\?\C:\work`, which people do not write and many programs do not accept.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return path };
    let mut usual = PathBuf::from(match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!(r"{}:\", char::from(letter)),
        Prefix::VerbatimUNC(host, share) => format!(r"\\{}\{}\", host.display(), share.display()),
        _ => return path,
    });
    usual.extend(path.components().filter(|part| matches!(part, Component::Normal(_))));
    usual
}
