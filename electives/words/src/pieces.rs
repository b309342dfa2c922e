//! Unicode's word boundaries (UAX #29), and a few more. To Unicode `a.md을` is one word. To us it is
//! four pieces, since a name may end wherever the kind of character changes.

use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

/// In these, nothing need stand between one word and the next.
const UNSPACED: [Script; 8] = [
    Script::Han,
    Script::Hiragana,
    Script::Katakana,
    Script::Hangul,
    Script::Thai,
    Script::Lao,
    Script::Khmer,
    Script::Myanmar,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Space,
    /// Punctuation, or a symbol.
    Sign,
    /// Letters and digits, where a space or a sign ends a word.
    Word,
    /// Letters, where a word may end after any of them.
    Unspaced,
}

impl Kind {
    /// Of a character as the reader sees it, with its accents.
    fn of(grapheme: &str) -> Self {
        let Some(c) = grapheme.chars().next() else { return Self::Space };
        if c.is_whitespace() || c == '\u{200b}' {
            return Self::Space;
        } else if !c.is_alphanumeric() {
            return Self::Sign;
        } else if c.is_ascii() {
            return Self::Word;
        }
        let scripts = c.script_extension();
        let is_unspaced = !scripts.is_common()
            && !scripts.is_inherited()
            && UNSPACED.into_iter().any(|script| scripts.contains_script(script));
        if is_unspaced { Self::Unspaced } else { Self::Word }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    /// Where it begins, in bytes.
    pub(crate) at: usize,
    pub(crate) text: &'a str,
    pub(crate) kind: Kind,
}

/// All of `text`, in order. Each sign is a piece, and each run of letters of one kind.
pub(crate) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece<'_>> = Vec::new();
    for (start, word) in text.split_word_bound_indices() {
        for (offset, grapheme) in word.grapheme_indices(true) {
            let (at, kind) = (start + offset, Kind::of(grapheme));
            let may_join = kind == Kind::Unspaced || (kind == Kind::Word && offset > 0);
            match pieces.last_mut().filter(|last| may_join && last.kind == kind) {
                Some(last) => last.text = &text[last.at..at + grapheme.len()],
                None => pieces.push(Piece { at, text: grapheme, kind }),
            }
        }
    }
    pieces
}

/// Whether what is written straight after `text` is glued to a word, as the `@` of `me@home` is.
pub fn ends_in_a_word(text: &str) -> bool {
    text.graphemes(true).next_back().is_some_and(|last| Kind::of(last) == Kind::Word)
}

/// The same for what is written straight before `text`.
pub fn starts_in_a_word(text: &str) -> bool {
    text.graphemes(true).next().is_some_and(|first| Kind::of(first) == Kind::Word)
}
