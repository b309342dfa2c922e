//! Whether a pattern's stars fit some words, parts of which may be unknown.

use std::collections::BTreeSet;

use super::word::{Count, HOLE, Word};

pub(super) const STAR: char = HOLE;
/// Between two words. A space will not do: `git "status x"` is not `git status x`.
pub(super) const GAP: char = '\u{1}';

/// How well a pattern fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// It does not fit.
    No,
    /// It may fit when the line runs, or it would fit but for an option in between.
    Maybe,
    /// It fits.
    Yes,
}

/// Follows every way through a pattern at once, so that no number of stars makes matching slow.
pub(super) struct Machine {
    pattern: Vec<char>,
    /// Whether even the star of `*.tmp` may run on through several words.
    generous: bool,
}

/// The places in the pattern that the text so far can reach.
type Places = BTreeSet<usize>;

impl Machine {
    pub(super) fn generous(words: &[String]) -> Self {
        Self { generous: true, ..Self::strict(words) }
    }

    pub(super) fn strict(words: &[String]) -> Self {
        let mut pattern: Vec<char> = words.join(&GAP.to_string()).chars().collect();
        pattern.dedup_by(|a, b| *a == STAR && *b == STAR);
        Self { pattern, generous: false }
    }

    fn start(&self) -> Places {
        self.enter(0).collect()
    }

    /// A star may match nothing, so reaching one also reaches the place after it.
    fn enter(&self, place: usize) -> impl Iterator<Item = usize> {
        place..=place + usize::from(self.pattern.get(place) == Some(&STAR))
    }

    fn spans_words(&self, star: usize) -> bool {
        self.generous || self.pattern.get(star + 1).is_none_or(|&next| next == GAP)
    }

    fn step(&self, places: &Places, c: char) -> Places {
        let next = places.iter().filter_map(|&place| match *self.pattern.get(place)? {
            STAR => (c != GAP || self.spans_words(place)).then_some(place),
            expected => (expected == c).then_some(place + 1),
        });
        next.flat_map(|place| self.enter(place)).collect()
    }

    fn accepts(&self, places: &Places) -> bool {
        let end = self.pattern.len();
        places.contains(&end) || self.pattern.ends_with(&[GAP, STAR]) && places.contains(&(end - 2))
    }

    pub(super) fn fits_text(&self, text: &str) -> bool {
        self.accepts(&text.chars().fold(self.start(), |places, c| self.step(&places, c)))
    }

    /// Only a star can match a hole.
    pub(super) fn always_fits(&self, words: &[Word]) -> bool {
        let mut places = self.start();
        for (index, word) in words.iter().enumerate() {
            for c in (index > 0).then_some(GAP).into_iter().chain(word.text.chars()) {
                if c == HOLE && word.count == Count::Any {
                    places.retain(|&place| self.spans_words(place));
                }
                places = self.step(&places, c);
                let last = self.pattern.len().saturating_sub(1);
                if places.is_empty() || self.pattern[last..] == [STAR] && places.contains(&last) {
                    return !places.is_empty();
                }
            }
        }
        self.accepts(&places)
    }

    /// A hole can match any part of the pattern.
    pub(super) fn might_fit(&self, words: &[Word]) -> bool {
        let mut places = self.start();
        for (index, word) in words.iter().enumerate() {
            let mut next = if index > 0 { self.step(&places, GAP) } else { places.clone() };
            for c in word.text.chars() {
                next = match c {
                    HOLE => self.skip(&next, word.count == Count::Any),
                    _ => self.step(&next, c),
                };
            }
            match word.count {
                Count::One => {}
                Count::Several => next.extend(self.skip(&self.step(&next, GAP), true)),
                Count::Any => next.extend(places),
            }
            places = next;
            if places.is_empty() {
                break;
            }
        }
        self.accepts(&places)
    }

    fn skip(&self, places: &Places, through_words: bool) -> Places {
        let mut reached = Places::new();
        for mut place in places.iter().copied() {
            while reached.insert(place)
                && self.pattern.get(place).is_some_and(|&c| through_words || c != GAP)
            {
                place += 1;
            }
        }
        reached
    }
}
