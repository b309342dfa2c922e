//! Patterns such as `git status *`, and the two ways to compare one with a command.
//!
//! Part of a command may be unknown: `git $verb`. To allow it, a pattern must fit *whatever* the
//! unknown part turns out to be. To stop it, it is enough that the pattern *might* fit.

use std::collections::BTreeSet;

use crate::line::Command;
use crate::word::{Count, HOLE, Word, program_name};

const STAR: char = HOLE;
/// Between two words. A space will not do: `git "status x"` is not `git status x`.
const GAP: char = '\u{1}';
const OPERATORS: &str = ";&|<>";

/// A pattern for commands. `*` is any text, and a final ` *` or `:*` also matches nothing.
#[derive(Clone, Debug)]
pub struct Pattern {
    words: Vec<String>,
    spans_commands: bool,
}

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

impl Pattern {
    /// Quotes and backslashes work as in the shell, but only a backslash makes `*` a plain star.
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let text = text.strip_suffix(":*").map_or(text.to_owned(), |start| format!("{start} *"));
        let (words, spans_commands) = split(&text);
        Self { words, spans_commands }
    }

    /// The text of the narrowest pattern that allows `command`.
    pub fn narrowest(command: &Command) -> String {
        command.words.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    /// Whether this is a lone `*`.
    pub fn is_everything(&self) -> bool {
        self.words == [STAR.to_string()]
    }

    /// Whether this has an operator, as in `curl * | sh`. No single command fits such a pattern.
    pub fn spans_commands(&self) -> bool {
        self.spans_commands
    }

    /// Whether a pattern that spans commands appears in the text of `line`.
    pub fn appears_in(&self, line: &str) -> bool {
        self.is_everything()
            || self.spans_commands && {
                let (pattern, line) = (join(&self.words), join(&split(line).0));
                let machine = Machine::new(&format!("{STAR}{GAP}{pattern}{GAP}{STAR}"), true);
                let text = format!("{GAP}{line}{GAP}");
                machine.accepts(&text.chars().fold(machine.start(), |at, c| machine.step(&at, c)))
            }
    }

    /// The strict comparison. `/tmp/ls` is not `ls`, and a pattern that begins at a wrapper must
    /// also name the program inside: `timeout *` does not allow `timeout 5 rm x`.
    pub fn allows(&self, command: &Command) -> bool {
        let machine = Machine::new(&join(&self.words), false);
        let program = &command.words[command.program];
        let names = |word: &String| match program.assigns() {
            Some(variable) => word.split(['=', '+']).next() == Some(variable),
            None => *word == program.text,
        };
        let names_program = self.words.iter().any(names) || self.is_everything();
        // With many starts, the first few and the last are the ones that a rule would name.
        let starts = command.starts.iter().take(32).chain(command.starts.last());
        let mut starts = starts.filter(|&&start| start == command.program || names_program);
        !self.spans_commands && starts.any(|&start| machine.always_fits(&command.words[start..]))
    }

    /// The generous comparison, for rules that deny or ask. `/bin/rm` and `RM` are `rm`.
    pub fn catches(&self, command: &Command) -> Match {
        if self.spans_commands || self.words.is_empty() {
            return Match::No;
        }
        let machine = Machine::new(&join(&self.words), true);
        if [0, command.program].iter().any(|&start| machine.always_fits(&command.words[start..])) {
            return Match::Yes;
        }
        let (mut pattern, mut words) =
            (self.words.clone(), command.words[command.program..].to_vec());
        if !pattern[0].contains(STAR) || !pattern[0].contains('/') {
            pattern[0] = program_name(&pattern[0]);
        }
        if words[0].assigns().is_none() {
            words[0].text = program_name(&words[0].text);
        }
        let machine = Machine::new(&join(&pattern), true);
        if machine.always_fits(&words) {
            Match::Yes
        } else if machine.might_fit(&words) || fits_around_options(&pattern, &words) {
            Match::Maybe
        } else {
            Match::No
        }
    }
}

/// `git push --force *` is also meant for `git -C . push origin --force`, and `rm -rf *` for
/// `rm -f -r x`. We do not know each program's options, so this is only ever a "maybe".
fn fits_around_options(pattern: &[String], words: &[Word]) -> bool {
    let Some((last, [program, wanted @ ..])) = pattern.split_last() else { return false };
    let is_short = |text: &str| text.starts_with('-') && !text.starts_with("--");
    let has_option = |option: &String| match is_short(option) {
        true => {
            option.chars().all(|c| words.iter().any(|w| is_short(&w.text) && w.text.contains(c)))
        }
        false => words.iter().any(|word| word.could_be(option)),
    };
    let (options, operands): (Vec<_>, Vec<_>) = wanted.iter().partition(|w| w.starts_with('-'));
    let mut rest = words.windows(2);
    let has_operand = |operand: &String| {
        // An option may stand in between, and so may the word after it, which could be its value.
        let may_skip = |pair: &[Word]| pair.iter().any(|word| word.text.starts_with('-'));
        let next = rest.find(|pair| pair[1].could_be(operand) || !may_skip(pair));
        next.is_some_and(|pair| pair[1].could_be(operand))
    };
    last.chars().eq([STAR])
        && *program == words[0].text
        && options.into_iter().all(has_option)
        && operands.into_iter().all(has_operand)
}

/// Follows every way through a pattern at once, so that no number of stars makes matching slow.
struct Machine {
    pattern: Vec<char>,
    /// Whether even the star of `*.tmp` may run on through several words.
    generous: bool,
}

/// The places in the pattern that the text so far can reach.
type Places = BTreeSet<usize>;

impl Machine {
    fn new(pattern: &str, generous: bool) -> Self {
        let mut pattern: Vec<char> = pattern.chars().collect();
        pattern.dedup_by(|a, b| *a == STAR && *b == STAR);
        Self { pattern, generous }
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

    /// Only a star can match a hole.
    fn always_fits(&self, words: &[Word]) -> bool {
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
    fn might_fit(&self, words: &[Word]) -> bool {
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

fn join(words: &[String]) -> String {
    words.join(&GAP.to_string())
}

/// Splits a pattern into words, and says whether any is an operator. A quote may stay open:
/// other hosts write rules such as `git commit -m ' *`.
fn split(text: &str) -> (Vec<String>, bool) {
    let (mut words, mut has_operator) = (Vec::new(), false);
    let (mut word, mut quote) = (None::<String>, None);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', _) => {
                let word = word.get_or_insert_default();
                let next = chars.next();
                if quote.is_some() && !next.is_some_and(|next| "\\\"*".contains(next)) {
                    word.push('\\');
                }
                word.extend(next);
            }
            ('*', _) => word.get_or_insert_default().push(STAR),
            ('\'' | '"', None) => (word, quote) = (word.or(Some(String::new())), Some(c)),
            (_, Some(open)) if c == open => quote = None,
            (' ' | '\t' | '\n', None) => words.extend(word.take()),
            (_, None) if OPERATORS.contains(c) => {
                words.extend(word.take().into_iter().chain([c.to_string()]));
                has_operator = true;
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    (words, has_operator)
}

/// Writes a word so that [`split`] reads it back, with a star for what is unknown.
fn spell(word: &Word) -> String {
    let text = match word.text.split_once(HOLE) {
        Some((start, _)) if word.count == Count::Any => format!("{start}{HOLE}"),
        _ => word.text.clone(),
    };
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('*', "\\*");
    let escaped = escaped.replace(HOLE, "*");
    let is_special = |c: char| c.is_whitespace() || c == '\'' || OPERATORS.contains(c);
    match text.is_empty() || text.contains(is_special) || escaped.ends_with(":*") {
        true => format!("\"{escaped}\""),
        false => escaped,
    }
}
