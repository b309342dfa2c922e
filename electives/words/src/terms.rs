//! What a search compares. Where no space ends a word, only a dictionary could find its end. Two
//! characters in a row serve nearly as well: `회의록` and `회의록을` share `회의` and `의록`.

use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use crate::pieces::{Kind, pieces};

/// The terms of `text`, in their own case. Wide letters and loose accents take their usual form.
pub fn terms(text: &str) -> Vec<String> {
    // Most tools are described in ASCII, and a search reads them all.
    if text.is_ascii() {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        return words.filter(|word| !word.is_empty()).map(String::from).collect();
    }
    let (text, mut terms) = (text.nfkc().collect::<String>(), Vec::new());
    for piece in pieces(&text) {
        match piece.kind {
            Kind::Word => terms.push(piece.text.to_owned()),
            Kind::Unspaced => terms.extend(of_unspaced(piece.text)),
            Kind::Space | Kind::Sign => {}
        }
    }
    terms
}

fn of_unspaced(run: &str) -> Vec<String> {
    let letters: Vec<&str> = run.graphemes(true).collect();
    let is_in = |letter: &str, script| letter.starts_with(|c: char| c.script() == script);
    // One Chinese character may be a word. So may the first syllable of a Korean one: `책` in `책을`.
    let alone = letters.iter().enumerate().filter(|&(index, letter)| {
        letters.len() == 1
            || is_in(letter, Script::Han)
            || (index == 0 && is_in(letter, Script::Hangul))
    });
    let pairs = letters.windows(2).map(|pair| pair.concat());
    alone.map(|(_, letter)| letter.to_string()).chain(pairs).collect()
}
