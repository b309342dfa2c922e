//! One call can do several things. `ls && rm x > log` runs two programs and writes a file.
//! Each of these is an *act*, and each is judged by itself.

use std::fmt;
use std::path::{Path, PathBuf};

use s02_tools::{Change, Effect};

pub(crate) struct Act {
    /// The tool that does it. A file that a shell line names is not that tool's own doing, so that
    /// a rule which allows `bash` does not allow `> file`.
    pub(crate) tool: Option<String>,
    pub(crate) kind: Kind,
    /// False if a rule can stop this act, but none has to allow it: the `timeout` in `timeout 5 ls`.
    pub(crate) needs_permission: bool,
}

pub(crate) enum Kind {
    Compute,
    Read(File),
    Write(File),
    Run(shell::Command),
    /// A shell line as a whole.
    Line(String),
    Remote {
        server: String,
        tool: String,
    },
    /// The tool does not say what it does.
    Unknown,
    /// The tool does say, but we cannot follow.
    Unclear(String),
}

/// One name of a file. A path through a link has two, and both are judged.
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// Whether it really is in the workspace, once links are followed.
    pub(crate) is_inside: bool,
    shown: String,
}

pub(crate) fn acts(tool: &str, effect: &Effect, root: &Path) -> Vec<Act> {
    let mut acts = Vec::new();
    let mut add = |tool: Option<&str>, needs_permission, kinds: Vec<Kind>| {
        let act = |kind| Act { tool: tool.map(Into::into), kind, needs_permission };
        acts.extend(kinds.into_iter().map(act));
    };
    let tool = Some(tool);
    match effect {
        Effect::None => add(tool, true, vec![Kind::Compute]),
        Effect::Unknown => add(tool, true, vec![Kind::Unknown]),
        Effect::Remote { server, tool: name } => {
            add(tool, true, vec![Kind::Remote { server: server.clone(), tool: name.clone() }]);
        }
        Effect::Read(path) => add(tool, true, names(path, root, Kind::Read)),
        Effect::Write { path, change } => {
            add(tool, true, names(path, root, Kind::Write));
            // Whether an edit finds its text tells the model what is in the file.
            if matches!(change, Change::Part { .. }) {
                add(None, false, names(path, root, Kind::Read));
            }
        }
        Effect::Run(text) => {
            let line = shell::read(text);
            let is_bare = line.commands.is_empty() && line.doubts.is_empty();
            add(tool, is_bare, vec![Kind::Line(text.clone())]);
            add(tool, true, line.doubts.into_iter().map(Kind::Unclear).collect());
            for command in line.commands {
                add(tool, !command.only_wraps(), vec![Kind::Run(command)]);
            }
            for file in line.files {
                let kind = if file.writes { Kind::Write } else { Kind::Read };
                add(None, file.is_redirect, names(&root.join(file.path), root, kind));
            }
        }
    }
    acts
}

/// The path as it was given and, if that differs, the path that it really leads to.
fn names(path: &Path, root: &Path, kind: fn(File) -> Kind) -> Vec<Kind> {
    let given = shell::Glob::tidy(path);
    let name = |path: PathBuf, is_inside| kind(File { shown: show(&path, root), path, is_inside });
    match disk::real_path(path) {
        Ok(real) => {
            let is_inside = real.starts_with(root);
            let link = (given != real).then(|| name(given, is_inside));
            link.into_iter().chain([name(real, is_inside)]).collect()
        }
        Err(error) => {
            let doubt = format!("the path {} cannot be followed: {error:#}", show(&given, root));
            vec![name(given, false), Kind::Unclear(doubt)]
        }
    }
}

/// Relative inside the workspace, and in full outside it.
pub(crate) fn show(path: &Path, root: &Path) -> String {
    let short = path.strip_prefix(root).ok().filter(|short| *short != Path::new(""));
    short.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Act {
    pub(crate) fn changes_nothing(&self) -> bool {
        matches!(self.kind, Kind::Compute | Kind::Read(_))
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Read(file) => write!(f, "reading {}", disk::clip(&file.shown, 300)),
            Kind::Write(file) => write!(f, "writing {}", disk::clip(&file.shown, 300)),
            Kind::Run(command) => write!(f, "`{}`", disk::clip(&command.to_string(), 300)),
            Kind::Line(_) => write!(f, "this line"),
            _ => write!(f, "calling {}", self.tool.as_deref().unwrap_or_default()),
        }
    }
}
