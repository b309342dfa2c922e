//! Files that decide what runs next: the rules themselves, the lists of servers, git's hooks.
//! A model that could write these unasked could grant itself anything.

use std::path::{Path, PathBuf};

use rules::{Act, Glob, Kind};

use crate::Policy;

/// The bare names hold in every folder. The paths are there in case they are links.
const ALWAYS: [&str; 8] = [
    ".agent",
    ".agent/settings.json",
    ".claude-plugin",
    ".claude-plugin/plugin.json",
    ".mcp.json",
    ".git",
    ".git/config",
    ".git/hooks",
];

#[derive(Clone)]
pub(crate) struct Protected(Vec<Glob>);

impl Protected {
    pub(crate) fn new(root: &Path) -> Self {
        let glob = |text| Glob::new(text, root, root).expect("the patterns above are valid");
        let mut protected = Self(ALWAYS.map(glob).into());
        if let Ok(home) = config::home() {
            protected.add(&home);
            protected.add(&home.join("settings.json"));
        }
        protected
    }

    pub(crate) fn add(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| PathBuf::from(path));
        self.0.push(Glob::under(&path));
    }
}

impl Policy {
    pub(crate) fn is_protected(&self, act: &Act) -> bool {
        let Kind::Write(file) = &act.kind else { return false };
        self.protected.0.iter().any(|glob| glob.catches(&file.path))
    }
}
