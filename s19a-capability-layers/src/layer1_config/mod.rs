//! **Layer 1: config.** Which servers are there, and who says so?
//!
//! Five places can name a server. Where two use the same name, one entry wins *whole*. If fields
//! were merged, a project could supply the `url` and be sent the key from the user's `headers`.
//!
//! - This file: the scopes, and which entry wins.
//! - `files.rs`: where each scope's entries are written down.
//! - `trust.rs`: a project's entries run only with consent.
//!
//! An edge, which you may skip: `own_files.rs` names and versions the files in the user's folder.

mod files;
mod own_files;
pub(crate) mod trust;

use config::{Launch, ServerEntry};

pub(crate) use self::files::{Places, own_file, read, read_all};
pub(crate) use self::own_files::set_version;

/// Who wrote an entry down. The nearer to this run, the earlier here, and the earlier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Scope {
    /// A file named with `--mcp-config`: this run only.
    #[value(skip)]
    CommandLine,
    /// You, in this project
    Local,
    /// Everyone, in this project: `.mcp.json`
    Project,
    /// You, in every project
    User,
    /// A plugin's author.
    #[value(skip)]
    Plugin,
}

/// A server's entry, and where it came from.
#[derive(Clone, PartialEq)]
pub struct Entry {
    /// What is written, and in which file.
    pub config: ServerEntry,
    /// Whose file that is.
    pub scope: Scope,
    /// Whether the user wrote it, named its file or agreed to it.
    pub trusted: bool,
    /// Whether it was found in the workspace, where anyone may have put it.
    pub(crate) found: bool,
}

/// One entry for each name, in the order of their scopes.
pub(crate) fn winners(mut entries: Vec<Entry>) -> Vec<Entry> {
    // Without consent an entry cannot run, and so it must not push aside one that can.
    entries.sort_by_key(|entry| (!entry.trusted, entry.scope));
    let mut taken = std::collections::HashSet::new();
    entries.retain(|entry| taken.insert(entry.config.name.clone()));
    entries.sort_by_key(|entry| entry.scope);
    entries
}

impl Scope {
    pub(crate) const ALL: [Self; 5] =
        [Self::CommandLine, Self::Local, Self::Project, Self::User, Self::Plugin];

    /// What `mcp list` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::CommandLine => "command-line",
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
            Self::Plugin => "plugin",
        }
    }
}

impl Entry {
    /// `stdio`, `http` or `sse`, unless the entry is too broken to tell.
    pub fn transport(&self) -> Option<&'static str> {
        Some(match self.config.launch.as_ref().ok()? {
            Launch::Stdio(_) => "stdio",
            Launch::Http(_) => "http",
            Launch::Sse(_) => "sse",
        })
    }
}
