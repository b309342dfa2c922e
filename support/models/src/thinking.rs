//! Thinking that comes at the start of the answer, as in `<think>hm</think>Yes.`
//!
//! An opening tag counts only at the start. One of the two may be missing: a server may put the
//! opening tag in the prompt, and a model may forget the closing one.

use crate::markup::{outside_code, starts_with};
use crate::oddities::THINKING_TAGS;

/// What follows thinking that has only one of its tags, if `text` begins with such thinking.
/// That is nothing, if it was never closed.
pub(crate) fn after_lone_tag(text: &str) -> Option<&str> {
    if let Some((open, _)) = opening_tag(text) {
        // "<think> is a tag" only speaks of one.
        let words = text.trim_start()[open.len()..].strip_prefix(' ');
        let is_sentence = words.is_some_and(|words| words.starts_with(char::is_lowercase));
        return (!is_sentence).then_some("");
    }
    // The other tags are also words that any XML may use.
    let tags = || THINKING_TAGS.iter().filter(|(open, _)| open.contains("think"));
    for at in outside_code(text, &['<', '[']) {
        let (before, rest) = text.split_at(at);
        if tags().any(|(open, _)| starts_with(rest, open)) {
            break;
        }
        if let Some((_, close)) = tags().find(|(_, close)| starts_with(rest, close)) {
            let after = &rest[close.len()..];
            let is_quoted =
                before.ends_with([' ', '"', '\'', '“', '「']) && !after.starts_with('\n');
            return (!is_quoted).then(|| after.trim_start());
        }
    }
    None
}

/// `text`, less the thinking that it starts with.
pub(crate) fn answer_in(mut text: &str) -> &str {
    while let Some((open, close)) = opening_tag(text) {
        let inside = &text.trim_start()[open.len()..];
        let mut windows = inside.as_bytes().windows(close.len());
        match windows.position(|window| window.eq_ignore_ascii_case(close.as_bytes())) {
            Some(end) => text = inside[end + close.len()..].trim_start(),
            None => break,
        }
    }
    text
}

fn opening_tag(text: &str) -> Option<(&'static str, &'static str)> {
    THINKING_TAGS.iter().copied().find(|(open, _)| starts_with(text.trim_start(), open))
}

/// Holds streamed text back for as long as it may be thinking.
#[derive(Default)]
pub(crate) struct Speech {
    held: String,
    /// The tag that will end the thinking that we are in.
    awaited: Option<&'static str>,
    pub(crate) has_begun: bool,
}

impl Speech {
    /// Takes the next piece, and gives what can be shown now.
    pub(crate) fn hear<'a>(&'a mut self, piece: &'a str) -> &'a str {
        if self.has_begun {
            return piece;
        }
        // Only what is new is searched, or long thinking would be read again for every word.
        let overlap = self.awaited.map_or(0, str::len);
        let from = self.held.floor_char_boundary(self.held.len().saturating_sub(overlap));
        self.held.push_str(piece);
        if self.awaited.is_some_and(|tag| !self.held[from..].to_ascii_lowercase().contains(tag)) {
            return "";
        }
        let answer = answer_in(&self.held);
        self.awaited = opening_tag(answer).map(|(_, close)| close);
        let may_be_tag =
            THINKING_TAGS.iter().any(|(open, _)| starts_with(open, answer.trim_start()));
        self.has_begun = self.awaited.is_none() && !may_be_tag;
        if self.has_begun { answer } else { "" }
    }
}
