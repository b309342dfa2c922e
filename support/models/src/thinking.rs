//! Thinking that comes at the start of the answer, as in `<think>hm</think>Yes.`
//!
//! A tag counts only at the start, and only if it is closed. Any other is part of the answer.

use crate::oddities::THINKING_TAGS;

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

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|first| first.eq_ignore_ascii_case(start))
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
