//! Patterns such as `git status *`, and the two ways to compare one with a command.
//!
//! Part of a command may be unknown: `git $verb`. To allow it, a pattern must fit *whatever* the
//! unknown part turns out to be. To stop it, it is enough that the pattern *might* fit.

use super::generous;
use super::line::Command;
use super::machine::{Machine, Match, STAR};
use super::word::{Count, HOLE, Word};

const OPERATORS: &str = ";&|<>";

/// A pattern for commands. `*` is any text, and a final ` *` or `:*` also matches nothing.
#[derive(Clone, Debug)]
pub struct Pattern {
    words: Vec<String>,
    /// All that the text may mean in a rule that stops something.
    readings: Vec<Vec<String>>,
    spans_commands: bool,
}

impl Pattern {
    /// Quotes and backslashes work as in the shell, but only a backslash makes `*` a plain star.
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let start = text.strip_suffix(":*");
        let usual = start.map_or(text.to_owned(), |start| format!("{start} *"));
        let (words, spans_commands) = split(&usual);
        // `deploy:*` is also meant for `deploy:prod`, and `dd if=:*` for `dd if=x`.
        let value = start.filter(|start| start.ends_with('=')).map(|start| format!("{start}*"));
        let mut readings = Vec::new();
        for text in [usual, text.to_owned()].into_iter().chain(value) {
            // Text from a web page may have a no-break space in the place of a space.
            readings.push(split(&text.replace(char::is_whitespace, " ")).0);
        }
        readings.retain(|words| !words.is_empty());
        readings.dedup();
        Self { words, readings, spans_commands }
    }

    /// The text of the narrowest pattern that allows `command`.
    pub fn narrowest(command: &Command) -> String {
        command.words.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    /// Whether this is a lone `*`.
    pub(crate) fn is_everything(&self) -> bool {
        self.words == [STAR.to_string()]
    }

    /// Whether this has an operator, as in `curl * | sh`. No single command fits such a pattern.
    pub(crate) fn spans_commands(&self) -> bool {
        self.spans_commands
    }

    /// The strict comparison. `/tmp/ls` is not `ls`, and a pattern that begins at a wrapper must
    /// also name the program inside: `timeout *` does not allow `timeout 5 rm x`.
    pub fn allows(&self, command: &Command) -> bool {
        let machine = Machine::strict(&self.words);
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
        let readings = self.readings.iter().filter(|_| !self.spans_commands);
        readings.map(|words| generous::catches(words, command)).max().unwrap_or(Match::No)
    }

    /// The generous comparison with the text of a whole line, for what no single command shows:
    /// `curl * | sh`, or `*DROP TABLE*` in a here-document.
    pub fn catches_line(&self, line: &str) -> Match {
        let in_line = |words: &Vec<String>| {
            let at_most = match words.concat().split(STAR).collect::<Vec<_>>()[..] {
                _ if self.spans_commands => Match::Yes,
                ["", _, ""] => Match::Yes,
                // The text of a here-document may be meant for another command.
                [_, _, .., ""] if line.contains("<<") => Match::Maybe,
                _ => return Match::No,
            };
            generous::appears(words, &split(&line.replace(['"', '\''], "")).0).min(at_most)
        };
        match self.is_everything() {
            true => Match::Yes,
            false => self.readings.iter().map(in_line).max().unwrap_or(Match::No),
        }
    }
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
