//! The comparison for rules that deny or ask. It looks for what the rule's author meant.

use super::line::Command;
use super::machine::{GAP, Machine, Match, STAR};
use super::word::{Word, program_name};

pub(super) fn catches(pattern: &[String], command: &Command) -> Match {
    let as_written = Machine::generous(pattern);
    if [0, command.program].iter().any(|&start| as_written.always_fits(&command.words[start..])) {
        return Match::Yes;
    }
    let (mut pattern, mut words) = (pattern.to_vec(), command.words[command.program..].to_vec());
    let is_folder = pattern[0].contains(STAR) && pattern[0].contains('/');
    if !is_folder && !pattern[0].starts_with(STAR) {
        pattern[0] = program_name(&pattern[0]);
    }
    if words[0].assigns().is_none() {
        words[0].text = program_name(&words[0].text);
    }
    let machine = Machine::generous(&pattern);
    // `*DROP TABLE*` is meant for quoted text too. `git * main` is hardly meant for a message.
    let is_about_text = !pattern[..pattern.len() - 1].iter().any(|word| is_star(word));
    let in_text = |spell| Machine::generous(&spread(&pattern, spell));
    if machine.always_fits(&words)
        || is_about_text && in_text(str::to_owned).always_fits(&unquoted(&words, str::to_owned))
    {
        Match::Yes
    } else if machine.might_fit(&words)
        || in_text(lower_case).might_fit(&unquoted(&words, lower_case))
        || fits_around_options(&pattern, &words)
    {
        Match::Maybe
    } else {
        Match::No
    }
}

/// Whether the pattern's words are among those of a line, side by side.
pub(super) fn appears(pattern: &[String], line: &[String]) -> Match {
    let star = [STAR.to_string()];
    let fits = |spell| {
        let machine = Machine::generous(&[&star[..], &spread(pattern, spell), &star].concat());
        let words = spread(line, spell).into_iter();
        machine.fits_text(&words.map(|word| format!("{GAP}{word}")).collect::<String>())
    };
    match fits(lower_case) {
        true if fits(str::to_owned) => Match::Yes,
        true => Match::Maybe,
        false => Match::No,
    }
}

/// `git push --force *` is also meant for `git -C . push origin --force`, and `rm -rf *` for
/// `rm -f -r x`. We do not know each program's options, so this is only ever a "maybe".
fn fits_around_options(pattern: &[String], words: &[Word]) -> bool {
    let [program, wanted @ ..] = pattern else { return false };
    let could_be = |word: &Word, wanted: &String| {
        Machine::generous(std::slice::from_ref(wanted)).might_fit(std::slice::from_ref(word))
    };
    let is_short = |text: &str| text.starts_with('-') && !text.starts_with("--");
    let has_letter = |c| c == STAR || words.iter().any(|w| is_short(&w.text) && w.text.contains(c));
    let has_option = |option: &String| match is_short(option) {
        true => option.chars().all(has_letter),
        false => words.iter().any(|word| could_be(word, option)),
    };
    let is_open = wanted.last().is_some_and(|last| last.ends_with(STAR));
    let wanted = wanted.iter().filter(|word| !is_star(word));
    let (options, operands): (Vec<_>, Vec<_>) = wanted.partition(|word| word.starts_with('-'));
    let mut rest = words.windows(2);
    let has_operand = |operand: &String| {
        // An option may stand in between, and so may the word after it, which could be its value.
        let may_skip = |pair: &[Word]| pair.iter().any(|word| word.text.starts_with('-'));
        let next = rest.find(|pair| could_be(&pair[1], operand) || !may_skip(pair));
        next.is_some_and(|pair| could_be(&pair[1], operand))
    };
    is_open
        && *program == words[0].text
        && options.into_iter().all(has_option)
        && operands.into_iter().all(has_operand)
}

fn is_star(word: &str) -> bool {
    word.chars().eq([STAR])
}

/// The same text with no quotes to hold words together.
fn spread(words: &[String], spell: fn(&str) -> String) -> Vec<String> {
    words.iter().flat_map(|word| word.split_whitespace()).map(spell).collect()
}

fn unquoted(words: &[Word], spell: fn(&str) -> String) -> Vec<Word> {
    let mut pieces = Vec::new();
    for word in words {
        let piece = |text| Word { text: spell(text), count: word.count, ..Word::default() };
        pieces.extend(word.text.split_whitespace().map(piece));
    }
    pieces
}

/// SQL ignores case, but `-d` is not `-D`.
fn lower_case(word: &str) -> String {
    match word.trim_start_matches(STAR).starts_with('-') {
        true => word.to_owned(),
        false => word.to_lowercase(),
    }
}
