//! Collects what is found in a line and in the scripts inside it, within limits.

use std::{collections::HashSet, ffi::OsString, path::PathBuf};

use crate::line::{File, Line};
use crate::{grammar, reader};

/// Linux passes no longer argument to a program, so `bash -c` could not run it.
const MAX_BYTES: usize = 128 * 1024;
/// Substitutions, scripts and wrappers inside one another. Each level uses the stack.
const MAX_DEPTH: usize = 16;
const MAX_COMMANDS: usize = 1000;
const MAX_FILES: usize = 1000;
const MAX_DOUBTS: usize = 8;

/// Reads a bash line without running any of it. This never fails: what goes wrong is a doubt.
pub fn read(text: &str) -> Line {
    let mut found = Findings { fuel: grammar::FUEL, ..Findings::default() };
    if text.len() > MAX_BYTES {
        found.doubt(format!("the line is over the limit of {} KiB", MAX_BYTES / 1024));
    } else if text.contains(|c: char| c.is_ascii_control() && !"\t\n\r\x1b".contains(c)) {
        found.doubt("the line holds a control character");
    } else {
        found.script(text);
    }
    found.finish(text)
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) line: Line,
    /// A command that may change where a relative path leads, such as `cd`.
    pub(crate) moved_by: Option<String>,
    /// The first `cd`, if it names its folder plainly.
    pub(crate) plain_cd: Option<String>,
    /// The names that `cp` and `mv` were given.
    pub(crate) placed: HashSet<OsString>,
    /// Where the `cd` commands so far lead, if all of them run.
    pub(crate) folder: PathBuf,
    pub(crate) makes_links: bool,
    /// How much more the parser may read.
    pub(crate) fuel: usize,
    depth: usize,
}

impl Findings {
    pub(crate) fn doubt(&mut self, doubt: impl Into<String>) {
        let doubt = doubt.into();
        if self.line.doubts.len() < MAX_DOUBTS && !self.line.doubts.contains(&doubt) {
            self.line.doubts.push(doubt);
        }
    }

    /// Adds a doubt about one piece of the line.
    pub(crate) fn doubt_about(&mut self, piece: &str, problem: &str) {
        let start: String = piece.chars().take_while(|&c| c != '\n').take(40).collect();
        let more = if start.len() < piece.len() { "..." } else { "" };
        self.doubt(format!("`{start}{more}` {problem}"));
    }

    pub(crate) fn file(&mut self, file: File) {
        if self.line.files.len() < MAX_FILES {
            self.line.files.push(file);
        } else {
            self.doubt(format!("the line is over the limit of {MAX_FILES} files"));
        }
    }

    /// Reads `text` as shell code: the line itself, or the argument of `eval` or `bash -c`.
    pub(crate) fn script(&mut self, text: &str) {
        if !self.descend() {
            return;
        }
        match grammar::parse(text, &mut self.fuel) {
            Ok(tree) => reader::read(text, &tree, self),
            Err(limit) => self.doubt(format!("the line is over the limit of {limit}")),
        }
        self.ascend();
    }

    /// Goes one level in, unless a limit forbids it. Pair a `true` with [`Self::ascend`].
    pub(crate) fn descend(&mut self) -> bool {
        if self.depth > MAX_DEPTH {
            self.doubt(format!("the line is over the limit of {MAX_DEPTH} levels of nesting"));
        } else if self.line.commands.len() >= MAX_COMMANDS {
            self.doubt(format!("the line is over the limit of {MAX_COMMANDS} commands"));
        } else {
            self.depth += 1;
            return true;
        }
        false
    }

    pub(crate) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Order is ignored here: in a loop, a later command also runs before an earlier one.
    fn finish(mut self, text: &str) -> Line {
        let redirects: Vec<_> =
            self.line.files.iter().filter(|file| file.is_redirect).cloned().collect();
        let mut relative: Vec<_> =
            redirects.iter().filter(|file| file.path.is_relative()).cloned().collect();

        // In a loop, one `cd` can run many times. With CDPATH, it can lead anywhere.
        let may_stray =
            text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "do" || word == "CDPATH");
        let plain_cd = self.plain_cd.take();
        let moved_by = self.moved_by.take().or(plain_cd.clone().filter(|_| may_stray));
        if let Some(command) = moved_by.filter(|_| !relative.is_empty()) {
            self.doubt_about(&command, "may change where a redirect leads");
        } else if plain_cd.is_some() {
            // We cannot tell whether the `cd` ran, so each file is listed in both places.
            relative.iter_mut().for_each(|file| file.path = self.folder.join(&file.path));
            relative.iter().for_each(|file| self.file(file.clone()));
        }

        let mut names = redirects.iter().chain(&relative).flat_map(|file| &file.path);
        if self.makes_links && !redirects.is_empty() || names.any(|name| self.placed.contains(name))
        {
            self.doubt("a link that is made or moved here may change where a redirect leads");
        }
        self.line
    }
}
