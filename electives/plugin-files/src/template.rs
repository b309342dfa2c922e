//! A skill's body is a template: it has arguments, variables, shell snippets and `@files` in it.
//!
//! Nothing here runs or reads anything. The body is cut into pieces *before* the arguments go in,
//! so no argument can add a snippet.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::Skill;
use crate::placeholders::Filler;

/// The most snippets and files in one command.
const MAX_CALLS: usize = 64;
/// Claude Code's words, which skills are written to expect.
const NO_SHELL: &str = "[shell command execution disabled by policy]";

static SNIPPET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*```![ \t]*\n((?s:.*?))```|!`([^`\n]+)`").expect("a valid pattern")
});

/// One piece of the prompt that `/name arguments` stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Words.
    Text(String),
    /// The output of this shell command.
    Run(String),
    /// The content of this file.
    Attach(String),
}

impl Skill {
    /// The body with its variables filled in, and all else as it is written.
    pub fn text(&self) -> String {
        let fill = |text: String, (name, path): &(&str, PathBuf)| {
            text.replace(&format!("${{{name}}}"), &path.to_string_lossy())
        };
        self.variables.iter().fold(self.body.clone(), fill)
    }

    /// Whether the body asks for the output of a command.
    pub fn has_snippets(&self) -> bool {
        snippets(&self.body).next().is_some()
    }

    /// Puts a few words in place of each snippet.
    pub(crate) fn drop_snippets(&mut self) {
        let (mut body, mut done) = (String::new(), 0);
        for (whole, _) in snippets(&self.body) {
            body.extend([&self.body[done..whole.start], NO_SHELL]);
            done = whole.end;
        }
        self.body = body + &self.body[done..];
    }

    /// The pieces, for what was `typed` after the name. An `@file` is looked for in `workspace`,
    /// and then in the skill's own project, which may be above it.
    pub fn pieces(&self, typed: &str, workspace: &Path) -> Result<Vec<Piece>> {
        let mut filler = Filler::new(self, typed);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (whole, command) in snippets(&self.body).take(MAX_CALLS + 1) {
            pieces.push(Piece::Text(filler.fill(&self.body[done..whole.start], false)?));
            pieces.push(Piece::Run(filler.fill(command, true)?));
            done = whole.end;
        }
        pieces.push(Piece::Text(filler.fill(&self.body[done..], false)?));
        if !filler.has_placed_all() {
            pieces.push(Piece::Text(format!("\n\nARGUMENTS: {typed}")));
        }

        let project = self.variables.iter().find(|(name, _)| *name == "CLAUDE_PROJECT_DIR");
        pieces.extend(mentions(&pieces, workspace, project.map_or(workspace, |(_, it)| it)));
        let calls = pieces.iter().filter(|piece| !matches!(piece, Piece::Text(_))).count();
        ensure!(calls <= MAX_CALLS, "it has over {MAX_CALLS} snippets and files, the limit");
        Ok(pieces)
    }
}

/// Where each snippet is in `body`, and its command.
fn snippets(body: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let found = SNIPPET.captures_at(body, from)?;
            let (whole, command) = (found.get(0)?.range(), found.get(1).or(found.get(2))?);
            if found.get(1).is_some() || may_open(&body[..whole.start]) {
                from = whole.end;
                return Some((whole, command.as_str().trim()));
            }
            from = whole.start + 1;
        }
    })
}

/// Whether a `!` after `before` opens a snippet. In ``#REF!`x` `` it does not, nor where it ends a
/// piece of code, as in `` `println!` or `dbg!` ``.
fn may_open(before: &str) -> bool {
    let Some(last) = before.chars().next_back().filter(|c| !c.is_whitespace()) else { return true };
    let line = disk::tail(before, 500).rsplit('\n').next().unwrap_or_default();
    let is_in_code = line.matches('`').count() % 2 == 1;
    !is_in_code && !words::ends_in_a_word(before) && (!last.is_ascii() || ":(".contains(last))
}

/// Each `@path` that names a file, once.
fn mentions(pieces: &[Piece], workspace: &Path, project: &Path) -> Vec<Piece> {
    let find = |path: &str| match path {
        // On Windows, merely looking for `//host/file` would contact that host.
        _ if path.replace('\\', "/").starts_with("//") => None,
        _ if workspace.join(path).is_file() => Some(path.to_owned()),
        _ => Some(project.join(path)).filter(|it| it.is_file()).map(|it| it.display().to_string()),
    };
    let mut files = Vec::new();
    for piece in pieces {
        let Piece::Text(text) = piece else { continue };
        for mention in words::mentions(text) {
            let file = mention.readings().find_map(find).map(Piece::Attach);
            files.extend(file.filter(|file| files.len() <= MAX_CALLS && !files.contains(file)));
        }
    }
    files
}
