//! A name in which `*` is any text.

/// `same` takes a character of the pattern, and one of the text.
pub(crate) fn fits(pattern: &str, text: &str, same: fn(char, char) -> bool) -> bool {
    let text: Vec<char> = text.chars().collect();
    // For each length, whether the pattern so far fits that much of the text.
    let mut fits = vec![false; text.len() + 1];
    fits[0] = true;
    for wanted in pattern.chars() {
        if wanted == '*' {
            let first = fits.iter().position(|&fit| fit).unwrap_or(fits.len());
            fits[first..].fill(true);
        } else {
            let next = text.iter().zip(&fits).map(|(&c, &fit)| fit && same(wanted, c));
            fits = [false].into_iter().chain(next).collect();
        }
    }
    fits[text.len()]
}
