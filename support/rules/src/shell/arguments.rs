//! A command's arguments, as most programs read them: `-ri`, `--in-place`, `-t DIR`, `--output=x`,
//! and nothing but operands after `--`.

use std::path::PathBuf;

use super::line::Command;
use super::word::{Word, is_in};

pub(super) struct Arguments<'a> {
    /// The words before any `--`.
    leading: &'a [Word],
    /// An option's value is among these too, if it is a word of its own.
    pub(super) operands: Vec<&'a Word>,
}

impl<'a> Arguments<'a> {
    pub(super) fn of(command: &'a Command) -> Self {
        let all = command.arguments();
        let end = all.iter().position(|word| word.text == "--").unwrap_or(all.len());
        let (leading, rest) = all.split_at(end);
        let plain = leading.iter().filter(|word| !word.text.starts_with('-'));
        Self { leading, operands: plain.chain(rest.iter().skip(1)).collect() }
    }

    pub(super) fn has(&self, short: char, long: &str) -> bool {
        self.leading.iter().any(|word| after(word, short, long).is_some())
    }

    pub(super) fn value(&self, short: char, long: &str) -> Option<PathBuf> {
        self.leading.iter().enumerate().find_map(|(index, word)| match after(word, short, long)? {
            "" => self.leading.get(index + 1)?.likely_path(),
            attached => Some(attached.into()),
        })
    }
}

/// What follows the option in `word`, if it is there.
fn after<'a>(word: &'a Word, short: char, long: &str) -> Option<&'a str> {
    if word.text.starts_with("--") {
        let (name, value) = word.text.split_once('=').unwrap_or((&word.text, ""));
        return (name == long).then_some(value);
    }
    Some(word.text.strip_prefix('-')?.split_once(short)?.1)
}

/// `-euo pipefail` and the like: options that change when bash stops, and not what it runs.
pub(super) fn are_plain_options(arguments: &[Word]) -> bool {
    arguments.iter().all(|word| match word.text.strip_prefix(['-', '+']) {
        Some(letters) => letters.chars().all(|letter| "euxo".contains(letter)),
        None => is_in("pipefail errexit nounset xtrace", &word.text),
    })
}
