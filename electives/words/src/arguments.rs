//! What is typed after a command's name.

use crate::ends_in_a_word;

/// A Chinese keyboard types the third and the fourth in place of the first two.
const QUOTES: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」'), ('＂', '＂')];

/// Any kind of space parts them, and quotes group them. Unlike in a shell, `#12`, `C:\dir` and
/// `don't` are words like any other.
pub fn arguments(typed: &str) -> Vec<String> {
    let last_closers = QUOTES.map(|(_, close)| typed.rfind(close));
    let (mut arguments, mut word, mut at) = (Vec::new(), None::<String>, 0);
    while let Some(c) = typed[at..].chars().next() {
        let (before, after) = (&typed[..at], at + c.len_utf8());
        let quote = QUOTES.iter().position(|(open, _)| *open == c);
        let quote = quote.filter(|&it| last_closers[it] >= Some(after) && !ends_in_a_word(before));
        let quoted = quote.and_then(|it| typed[after..].split_once(QUOTES[it].1));
        at = after;
        if let Some((inside, rest)) = quoted {
            word.get_or_insert_default().push_str(inside);
            at = typed.len() - rest.len();
        } else if c.is_whitespace() {
            arguments.extend(word.take());
        } else {
            word.get_or_insert_default().push(c);
        }
    }
    arguments.extend(word);
    arguments
}
