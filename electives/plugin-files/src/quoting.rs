//! An argument that goes into a shell snippet stays text there, whatever quotes stand around it.

use anyhow::{Result, ensure};

/// How to write a value after the shell text `before`: as `text` in quotes, or else as `words`.
pub(crate) fn quote_after(before: &str, text: &str, words: &[String]) -> Result<String> {
    let is_plain = |c: char| c.is_alphanumeric() || " _-./:=,@%+".contains(c);
    let Some(quote) = open_quote(before) else {
        let advice = "the snippet is too intricate to put that argument in safely";
        ensure!(text.chars().all(is_plain), "{advice}; use only letters, digits and _-./");
        return Ok(text.into());
    };
    Ok(match quote {
        '\'' => text.replace('\'', r"'\''"),
        '"' => ['\\', '"', '$', '`']
            .iter()
            .fold(text.into(), |text: String, c| text.replace(*c, &format!("\\{c}"))),
        _ => shlex::try_join(words.iter().map(String::as_str))?,
    })
}

/// The quote that is open at the end of `shell`, or `(` for none. `None` where quotes follow other
/// rules: after a here-document, backticks, `$'`, arithmetic, or in a comment or `${...}`.
pub(crate) fn open_quote(shell: &str) -> Option<char> {
    let in_braces = shell.rfind("${") > shell.rfind('}');
    if in_braces || ["<<", "`", "$'", "((", "$[", "case "].iter().any(|it| shell.contains(it)) {
        return None;
    }
    let (mut open, mut chars, mut last) = (Vec::new(), shell.chars(), ' ');
    while let Some(c) = chars.next() {
        match (open.last().copied().unwrap_or('('), c) {
            ('\'', '\'') | ('"', '"') | ('(', ')') => drop(open.pop()),
            ('\'', _) => {}
            (_, '\\') => drop(chars.next()?),
            ('"', '(') if last == '$' => open.push(c),
            ('(', '(' | '"' | '\'') => open.push(c),
            ('(', '#') if last.is_whitespace() => drop(chars.find(|c| *c == '\n')?),
            _ => {}
        }
        last = c;
    }
    (last != '$').then(|| open.last().copied().unwrap_or('('))
}
