//! The course as a tree of files: where it is, what belongs to it, and how to copy it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The workspace that holds the current folder.
pub(crate) fn root() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot tell which folder this is")?;
    let root = here
        .ancestors()
        .find(|folder| folder.join("exercises").is_dir() || folder.join("support/course").is_dir());
    root.map(Path::to_owned).context("this folder is not inside the course; `cd` into it first")
}

/// Every file of the course, relative to `root`, with `/` between the parts, in order.
///
/// This does not ask git, since an unpacked archive has none.
pub(crate) fn files(root: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        for entry in
            fs::read_dir(&path).with_context(|| format!("cannot list {}", path.display()))?
        {
            let entry = entry?;
            let name = format!("{folder}{}", entry.file_name().to_string_lossy());
            if is_left_out(&name, &entry.path()) {
                continue;
            } else if entry.file_type()?.is_dir() {
                folders.push(name + "/");
            } else if entry.path().is_file() {
                found.push(name);
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Build products, and a learner's workspace that was made inside the course.
fn is_left_out(name: &str, path: &Path) -> bool {
    let last = name.rsplit('/').next().unwrap_or(name);
    matches!(name, "book" | "vendor" | ".course")
        || matches!(last, ".git" | "target" | "node_modules" | "__pycache__" | ".venv")
        || last.ends_with(".snap.new")
        || last.ends_with(".pending-snap")
        || path.join("CACHEDIR.TAG").exists()
        || path.join(".course").exists()
}

/// Copies the course's files from one folder to another.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in files(from)? {
        let destination = to.join(&file);
        fs::create_dir_all(destination.parent().unwrap_or(to))
            .and_then(|()| fs::copy(from.join(&file), &destination))
            .with_context(|| format!("cannot write {}", destination.display()))?;
    }
    Ok(())
}

/// A text file, with LF line ends.
pub(crate) fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Writes a file, and makes its folder.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The chapters' folders, in reading order.
pub(crate) fn chapters(root: &Path) -> Result<Vec<String>> {
    let mut chapters = Vec::new();
    for entry in fs::read_dir(root)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let numbered = name
            .strip_prefix('s')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if numbered && root.join(&name).join("Cargo.toml").is_file() {
            chapters.push(name);
        }
    }
    chapters.sort();
    Ok(chapters)
}
