//! The course as a tree of files: where it is, what belongs to it, and how to copy it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

/// The largest text file that is read: a hundred times the longest in the course.
const MAX_TEXT_BYTES: u64 = 4 << 20;

/// Files by their path from the top of the course, with `/` between the parts.
pub(crate) type Files = BTreeMap<String, File>;

#[derive(Clone, PartialEq)]
pub(crate) struct File {
    pub(crate) bytes: Vec<u8>,
    pub(crate) executable: bool,
}

impl File {
    pub(crate) fn new(text: String) -> Self {
        Self { bytes: text.into_bytes(), executable: false }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        #[cfg(unix)]
        let executable = std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o100 != 0;
        #[cfg(not(unix))]
        let executable = false;
        Ok(Self { bytes, executable })
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).replace("\r\n", "\n")
    }

    /// Leaves an equal file untouched, or cargo would build it again.
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        if Self::read(path).is_ok_and(|old| old == *self) {
            return Ok(());
        }
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::write(path, &self.bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
        #[cfg(unix)]
        if self.executable != Self::read(path)?.executable {
            let mode = if self.executable { 0o755 } else { 0o644 };
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
        }
        Ok(())
    }
}

/// The course, or the learner's workspace, that holds the current folder.
pub(crate) fn root() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot tell which folder this is")?;
    let is_top =
        |folder: &&Path| folder.join("exercises").is_dir() || folder.join(".course").is_dir();
    let root = here.ancestors().find(is_top).map(Path::to_owned);
    root.context("this folder is neither in the course nor in a workspace from `cargo course init`")
}

/// The name of every file under `root` that is not a build product, in order.
///
/// This does not ask git, since an unpacked archive has none.
pub(crate) fn files(root: &Path) -> Result<Vec<String>> {
    walk(root, is_left_out)
}

pub(crate) fn walk(root: &Path, leave_out: fn(&str, &Path) -> bool) -> Result<Vec<String>> {
    let name = |entry: &DirEntry| {
        let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
        inside.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    };
    let mut found = Vec::new();
    let entries = WalkDir::new(root).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !leave_out(&name(entry), entry.path())) {
        let entry = entry.with_context(|| format!("cannot list {}", root.display()))?;
        found.extend(entry.path().is_file().then(|| name(&entry)));
    }
    found.sort();
    Ok(found)
}

/// Build products, private settings, and any workspace that was made inside the course.
fn is_left_out(name: &str, path: &Path) -> bool {
    let last = name.rsplit('/').next().unwrap_or(name);
    matches!(name, "book" | "vendor" | ".course" | ".env")
        || matches!(
            last,
            ".git" | "target" | "node_modules" | "__pycache__" | ".venv" | ".DS_Store"
        )
        || last.ends_with(".snap.new")
        || last.ends_with(".pending-snap")
        || path.join("CACHEDIR.TAG").exists()
        || path.join(".course").exists()
}

pub(crate) fn load(root: &Path) -> Result<Files> {
    files(root)?.into_iter().map(|name| Ok((name.clone(), File::read(&root.join(name))?))).collect()
}

pub(crate) fn store(files: &Files, root: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, file)| file.write(&root.join(name)))
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    store(&load(from)?, to)
}

/// A text file as any editor saves it, with LF line ends.
pub(crate) fn read(path: &Path) -> Result<String> {
    let text = disk::read_text(path, MAX_TEXT_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.text.replace("\r\n", "\n"))
}

/// Writes all of a file or none of it, and makes its folder.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    disk::write_atomic(path, text.as_bytes())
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

/// A short name for some content.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
