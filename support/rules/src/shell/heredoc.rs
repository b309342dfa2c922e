//! Here-documents. The body is data, but unless the marker is quoted, `$(..)` in it still runs.

use std::ops::Range;

use super::word::ends_word;

/// Each one costs a search through the rest of the line.
const MAX_HEREDOCS: usize = 100;

pub(super) struct Heredoc {
    marker: String,
    pub(super) quoted: bool,
    strips_tabs: bool,
}

impl Heredoc {
    /// Reads what follows `<<`, and says how long that was.
    pub(super) fn parse(text: &str) -> Option<(Self, usize)> {
        let rest = text.strip_prefix('-').unwrap_or(text).trim_start_matches([' ', '\t']);
        let word = rest.split(ends_word).next()?;
        let between = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
        let marker = between('\'').or(between('"')).or(word.strip_prefix('\\')).unwrap_or(word);
        let is_plain = marker.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        let (quoted, strips_tabs) = (marker != word, text.starts_with('-'));
        let heredoc = Self { marker: marker.to_owned(), quoted, strips_tabs };
        (is_plain && !marker.is_empty()).then(|| (heredoc, text.len() - rest.len() + word.len()))
    }

    /// Splits off the body at the start of `text`, and gives its length with the closing line.
    pub(super) fn body<'a>(&self, text: &'a str) -> Option<(&'a str, usize)> {
        let mut at = 0;
        for line in text.split_inclusive('\n') {
            let bare = if self.strips_tabs { line.trim_start_matches('\t') } else { line };
            if bare.strip_suffix('\n').unwrap_or(bare) == self.marker {
                return Some((&text[..at], at + line.len()));
            }
            at += line.len();
        }
        None
    }

    /// Whether bash may end the `$(..)` round this body sooner than it seems to. Any bash does at
    /// `EOF)`. The old one of macOS does at a spare `)`, but in double quotes the rest is still text.
    pub(super) fn may_end_substitution(&self, body: &str, is_quoted: bool) -> bool {
        let rest = up_to_closing(body, |_| true).map(|start| &body[start.len()..]);
        let is_code = |rest: &str| !is_quoted || rest.contains(['$', '`', '"']);
        let closes = |line: &str| line.trim_start().starts_with(&self.marker) && line.contains(')');
        cfg!(target_os = "macos") && rest.is_some_and(is_code) || body.lines().any(closes)
    }
}

/// A guess at where the bodies are, so that the grammar need not see them. The guess knows nothing
/// of quotes. If it is wrong, the reader and the tree will disagree. An error names the limit.
pub(super) fn likely_bodies(text: &str) -> Result<Vec<Range<usize>>, String> {
    let mut bodies: Vec<Range<usize>> = Vec::new();
    let mut tries = 0..MAX_HEREDOCS;
    for (at, _) in text.match_indices("<<") {
        if bodies.iter().any(|body| body.contains(&at)) {
            continue;
        }
        let Some(newline) = text[at..].find('\n') else { break };
        tries.next().ok_or_else(|| format!("{MAX_HEREDOCS} here-documents"))?;
        let start = (at + newline + 1).max(bodies.last().map_or(0, |body| body.end));
        let body = Heredoc::parse(&text[at + 2..]).and_then(|(doc, _)| doc.body(&text[start..]));
        bodies.extend(body.map(|(_, length)| start..start + length));
    }
    Ok(bodies)
}

/// The text before the first `)` that has no `(`, if all of it is `allowed`.
pub(super) fn up_to_closing(text: &str, allowed: impl Fn(char) -> bool) -> Option<&str> {
    let mut depth = 0;
    for (at, c) in text.char_indices().take_while(|(_, c)| allowed(*c)) {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return Some(&text[..at]),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}
