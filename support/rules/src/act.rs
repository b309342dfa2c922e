//! One thing that a tool call does.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::shell;
use crate::shown::{show, tidy};

/// The most of a command, a path or a rule that is quoted in a reason.
pub(crate) const QUOTED_BYTES: usize = 300;

/// One thing that a tool call does.
pub struct Act {
    /// The tool that does it. `None` for a side effect, which a rule that names the tool does not
    /// cover: to allow a shell is not to allow `> file`.
    pub tool: Option<String>,
    /// What it is.
    pub kind: Kind,
    /// False if a rule can stop it, but none has to allow it: the `timeout` in `timeout 5 ls`.
    pub needs_permission: bool,
}

/// The kinds of act.
pub enum Kind {
    /// Touching nothing.
    Compute,
    /// Reading a file.
    Read(File),
    /// Changing a file.
    Write(File),
    /// Running one command of a shell line.
    Run(shell::Command),
    /// A shell line as a whole.
    Line(String),
    /// Asking another program to act.
    Remote {
        /// The program.
        server: String,
        /// Its own name for the tool.
        tool: String,
    },
    /// The tool does not say what it does.
    Unknown,
    /// The tool does say, but we cannot follow, for this reason.
    Unclear(String),
}

/// One name of a file.
pub struct File {
    /// Absolute, with no `.` or `..`. A final `**` stands for all that is in a folder.
    pub path: PathBuf,
    /// Whether the file is in the workspace, once links are followed.
    pub is_inside: bool,
    shown: String,
}

impl File {
    /// Takes an absolute path. `root` is the workspace.
    pub fn new(path: &Path, is_inside: bool, root: &Path) -> Self {
        let path = tidy(path);
        let folder = path.parent().filter(|_| path.ends_with("**"));
        Self { shown: show(folder.unwrap_or(&path), root), path, is_inside }
    }
}

/// Fits after "allows" or "denies".
impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Read(file) => write!(f, "reading {}", disk::clip(&file.shown, QUOTED_BYTES)),
            Kind::Write(file) => write!(f, "writing {}", disk::clip(&file.shown, QUOTED_BYTES)),
            Kind::Run(command) => write!(f, "`{}`", disk::clip(&command.to_string(), QUOTED_BYTES)),
            Kind::Line(_) => write!(f, "this line"),
            _ => write!(f, "calling {}", self.tool.as_deref().unwrap_or_default()),
        }
    }
}
