//! Here-documents. The body is data, but unless the marker is quoted, `$(..)` in it still runs.

use std::ops::Range;

use crate::expansion::up_to_closing;
use crate::reader::{Reader, UNKNOWN_SYNTAX};
use crate::word::{Count, Word, ends_word};

/// Each one costs a search through the rest of the line.
const MAX_HEREDOCS: usize = 100;

pub(crate) struct Heredoc {
    marker: String,
    quoted: bool,
    strips_tabs: bool,
}

impl Heredoc {
    /// Reads what follows `<<`, and says how long that was.
    fn parse(text: &str) -> Option<(Self, usize)> {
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
    fn body<'a>(&self, text: &'a str) -> Option<(&'a str, usize)> {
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
}

/// A guess at where the bodies are, so that the grammar need not see them. The guess knows nothing
/// of quotes. If it is wrong, the reader and the tree will disagree. An error names the limit.
pub(crate) fn likely_bodies(text: &str) -> Result<Vec<Range<usize>>, String> {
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

impl Reader<'_> {
    /// Reads what follows `<<`.
    pub(crate) fn heredoc_marker(&mut self) {
        match Heredoc::parse(self.rest()) {
            Some((heredoc, length)) => {
                self.heredocs.push(heredoc);
                self.at += length;
            }
            None => self.doubt_from(self.at - 2, UNKNOWN_SYNTAX),
        }
    }

    /// Reads the bodies that are due, now that a line has ended.
    pub(crate) fn heredoc_bodies(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let (body, length) = heredoc.body(self.rest()).unwrap_or_else(|| {
                self.found.doubt("a here-document is never closed");
                (self.rest(), self.rest().len())
            });
            self.at += length;
            let joins_lines = !heredoc.quoted && body.contains("\\\n");
            if joins_lines || self.in_substitution && may_end_substitution(body, &heredoc.marker) {
                self.found.doubt("a here-document may end earlier or later than it seems to");
            }
            if !heredoc.quoted {
                Reader::new(body, self.found).expansions_in_body();
            }
        }
    }

    fn expansions_in_body(&mut self) {
        let mut text = Word::default();
        while !self.rest().is_empty() {
            if !self.expansion(&mut text, Count::One) && self.take() == Some('\\') {
                self.take();
            }
        }
    }
}

/// Inside `$(..)`, a new bash ends the body at `EOF)`, and an old one at any spare `)`.
fn may_end_substitution(body: &str, marker: &str) -> bool {
    up_to_closing(body, |_| true).is_some()
        || body.lines().any(|line| line.trim_start().starts_with(marker) && line.contains(')'))
}
