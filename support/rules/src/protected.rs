//! A set of files that are never written unasked.

use std::path::{Path, PathBuf};

use crate::glob::Glob;

/// Such files, under any of their names.
#[derive(Clone)]
pub struct Protected(Vec<Glob>);

impl Protected {
    /// What these patterns fit in the workspace `root`, and all of the agent's own folder.
    pub fn new(patterns: &[&'static str], root: &Path) -> Self {
        let glob = |text: &&str| Glob::new(text, root, root).expect("built-in patterns are valid");
        let mut protected = Self(patterns.iter().map(glob).collect());
        if let Ok(home) = config::home() {
            protected.add(&home);
            protected.add(&home.join("settings.json"));
        }
        protected
    }

    /// Adds a file, or a folder.
    pub fn add(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| PathBuf::from(path));
        self.0.push(Glob::under(&path));
    }

    /// Whether a write to `path` may change one of them.
    pub fn covers(&self, path: &Path) -> bool {
        self.0.iter().any(|glob| glob.catches(path))
    }
}
