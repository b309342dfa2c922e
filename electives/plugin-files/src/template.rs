//! A skill's body is a template: it has arguments, variables, shell snippets and `@files` in it.
//!
//! Nothing here runs or reads anything. The body is cut into pieces *before* the arguments go in,
//! so no argument can add a snippet.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};

use crate::Skill;
use crate::quoting::{quote_after, words};

/// The most snippets and files in one command.
const MAX_CALLS: usize = 64;
/// The most values that go into its snippets. For each, all the text before it is read again.
const MAX_QUOTED: usize = 256;

static SNIPPET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*```![ \t]*\n((?s:.*?))```|(^|[ \t\u{a0}])!`([^`\n]+)`"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\?\$(?:ARGUMENTS\[(\d+)\]|\{(\w+)\}|(\w+))"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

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
        let fill = |text: String, (name, path): &(&str, std::path::PathBuf)| {
            text.replace(&format!("${{{name}}}"), &path.to_string_lossy())
        };
        self.variables.iter().fold(self.body.clone(), fill)
    }

    /// Whether the body asks for the output of a command.
    pub fn has_snippets(&self) -> bool {
        SNIPPET.is_match(&self.body)
    }

    /// The pieces, for what was `typed` after the name. An `@file` is looked for in `project`.
    pub fn pieces(&self, typed: &str, project: &Path) -> Result<Vec<Piece>> {
        let mut filler =
            Filler { skill: self, typed, words: words(typed), is_used: false, quoted: 0 };
        let (mut pieces, mut done) = (Vec::new(), 0);
        for found in SNIPPET.captures_iter(&self.body).take(MAX_CALLS + 1) {
            let whole = found.get(0).expect("group 0 is the match");
            let start = found.get(2).map_or(whole.start(), |space| space.end());
            let command = found.get(1).or(found.get(3)).map_or("", |it| it.as_str().trim());
            pieces.push(Piece::Text(filler.fill(&self.body[done..start], false)?));
            pieces.push(Piece::Run(filler.fill(command, true)?));
            done = whole.end();
        }
        pieces.push(Piece::Text(filler.fill(&self.body[done..], false)?));
        if !filler.is_used && !typed.is_empty() {
            pieces.push(Piece::Text(format!("\n\nARGUMENTS: {typed}")));
        }

        pieces.extend(mentions(&pieces, project));
        let calls = pieces.iter().filter(|piece| !matches!(piece, Piece::Text(_))).count();
        ensure!(calls <= MAX_CALLS, "it has over {MAX_CALLS} snippets and files, the limit");
        Ok(pieces)
    }
}

struct Filler<'a> {
    skill: &'a Skill,
    typed: &'a str,
    words: Vec<String>,
    is_used: bool,
    quoted: usize,
}

impl Filler<'_> {
    /// One pass, so that a `$1` inside an argument stays as it is.
    fn fill(&mut self, template: &str, is_shell: bool) -> Result<String> {
        const MAX_BYTES: usize = 4 * 1024 * 1024;
        let (mut filled, mut done) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(template) {
            let whole = found.get(0).expect("group 0 is the match");
            filled += &template[done..whole.start()];
            done = whole.end();
            if let Some(escaped) = found[0].strip_prefix('\\') {
                let is_ours =
                    |name: &str| name.starts_with("ARGUMENTS") || name.parse::<u32>().is_ok();
                filled += if !is_shell && is_ours(&escaped[1..]) { escaped } else { &found[0] };
                continue;
            }
            filled += &match self.value(&found) {
                Some((text, words)) if is_shell => {
                    self.quoted += 1;
                    ensure!(
                        self.quoted <= MAX_QUOTED,
                        "its snippets have over {MAX_QUOTED} placeholders, the limit"
                    );
                    quote_after(&filled, &text, &words)?
                }
                Some((text, _)) => text,
                None => found[0].into(),
            };
            let limit = if is_shell { MAX_BYTES / 64 } else { MAX_BYTES };
            ensure!(
                filled.len() <= limit,
                "with its arguments it is over the limit of {limit} bytes"
            );
        }
        Ok(filled + &template[done..])
    }

    /// What a placeholder stands for: as text, and as words.
    fn value(&mut self, found: &Captures<'_>) -> Option<(String, Vec<String>)> {
        let one = |word: String| (word.clone(), vec![word]);
        if let Some(name) = found.get(2) {
            let (_, path) = self.skill.variables.iter().find(|(it, _)| *it == name.as_str())?;
            return Some(one(path.to_string_lossy().into()));
        }
        let name = found.get(1).or(found.get(3))?.as_str();
        let value = match self.skill.arguments.iter().position(|it| it == name) {
            _ if name == "ARGUMENTS" => (self.typed.into(), self.words.clone()),
            Some(index) => one(self.words.get(index).cloned().unwrap_or_default()),
            // `$5` with no sixth argument may well be a price.
            None => one(self.words.get(name.parse::<usize>().ok()?)?.clone()),
        };
        self.is_used = true;
        Some(value)
    }
}

/// Each `@word` that names a file, once.
fn mentions(pieces: &[Piece], project: &Path) -> Vec<Piece> {
    let mut files = Vec::new();
    for piece in pieces {
        let Piece::Text(text) = piece else { continue };
        for path in text.split_whitespace().filter_map(|word| word.strip_prefix('@')) {
            let path = path.trim_end_matches(['.', ',', ';', ':', ')', '?', '!']);
            let file = Piece::Attach(path.into());
            // On Windows, merely looking for `//host/file` would contact that host.
            let is_remote = path.replace('\\', "/").starts_with("//");
            let is_new = files.len() <= MAX_CALLS && !files.contains(&file);
            if is_new && !is_remote && project.join(path).is_file() {
                files.push(file);
            }
        }
    }
    files
}
