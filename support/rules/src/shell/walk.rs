//! Which files a program takes when it walks a folder. Whatever is not known takes more.

use std::ffi::OsStr;
use std::path::Path;

use globset::GlobMatcher;
use regex::Regex;

/// A larger file is not looked into, and may hold anything.
const MAX_BYTES: u64 = 1024 * 1024;

#[derive(Debug, Default)]
pub(crate) struct Walk {
    /// Unless this is empty, only the names that fit one of these.
    pub(crate) only: Vec<GlobMatcher>,
    pub(crate) but_files: Vec<GlobMatcher>,
    pub(crate) but_folders: Vec<GlobMatcher>,
    pub(crate) skips_hidden: bool,
    /// Nothing of a file is printed unless one of its lines fits this.
    pub(crate) wanted: Option<Regex>,
}

impl Walk {
    pub(crate) fn skips(&self, name: &OsStr, is_folder: bool) -> bool {
        let skipped = if is_folder { &self.but_folders } else { &self.but_files };
        self.skips_hidden && name.as_encoded_bytes().starts_with(b".")
            || skipped.iter().any(|glob| glob.is_match(name))
    }

    /// `below` is the way from where the walk starts. To pick a folder is to pick all in it.
    pub(crate) fn picks(&self, below: &Path) -> bool {
        let fits = |name| self.only.iter().any(|glob| glob.is_match(name));
        self.only.is_empty() || below.iter().any(fits)
    }

    pub(crate) fn may_print(&self, file: &Path) -> bool {
        self.wanted.as_ref().is_none_or(|wanted| match disk::read_text(file, MAX_BYTES) {
            Ok(file) => file.text.split('\n').any(|line| wanted.is_match(line)),
            Err(_) => true,
        })
    }
}
