//! `keep/{a,b}.pem` is two words, and `ke[e]p/a.pem` is a wildcard.

use super::line::Command;
use super::word::{HOLE, Word};

/// The most lists that are opened in one word. Each may double it.
pub(super) const MAX_STEPS: usize = 128;

impl Command {
    /// The same command with each list spelled out. `None` if that is too much.
    pub(super) fn spelled_out(&self) -> Option<Self> {
        let mut words = self.words[..=self.program].to_vec();
        for word in self.arguments() {
            let Some(uncut) = &word.uncut else {
                words.push(word.clone());
                continue;
            };
            // The star says that each hole is a wildcard, unless there is a variable too.
            let source = format!("{}*", disk::head(&word.source, 4096));
            let spelling = |text| Word { source: source.clone(), text, ..Word::default() };
            words.extend(spellings(disk::head(uncut, 4096))?.into_iter().map(spelling));
        }
        Some(Self { words, program: self.program, ..Self::default() })
    }
}

fn spellings(text: &str) -> Option<Vec<String>> {
    let (mut done, mut waiting, hole) = (Vec::new(), vec![text.to_owned()], HOLE.to_string());
    for _ in 0..MAX_STEPS {
        let Some(text) = waiting.pop() else { return Some(done) };
        let Some((start, end)) = innermost(&text, '{', '}').or_else(|| innermost(&text, '[', ']'))
        else {
            done.push(text);
            continue;
        };
        let inside = &text[start + 1..end];
        let is_list = text[start..].starts_with('{') && inside.contains(',');
        let choices = if is_list { inside } else { &hole }.rsplit(',').take(MAX_STEPS);
        waiting.extend(choices.map(|it| [&text[..start], it, &text[end + 1..]].concat()));
    }
    None
}

fn innermost(text: &str, open: char, close: char) -> Option<(usize, usize)> {
    let first = text.find(open)?;
    let end = first + text[first..].find(close)?;
    Some((text[..end].rfind(open)?, end))
}
