//! `NAME=value` files, named by an entry's `envFile`. Values are taken as they are, unexpanded.

use std::path::Path;

const MAX_ENV_FILE_BYTES: u64 = 1024 * 1024;

/// The pairs in file order, or what is wrong. An error gives a line's number, never its text.
pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>, String> {
    let file = disk::read_text(path, MAX_ENV_FILE_BYTES);
    let text = file.map_err(|cause| format!("{}: {cause:#}", path.display()))?.text;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    let mut pairs = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if !rest.starts_with('#') {
            let line = || text[..text.len() - rest.len()].matches('\n').count() + 1;
            let (pair, after) =
                assignment(rest).map_err(|why| format!("{}:{}: {why}", path.display(), line()))?;
            pairs.push(pair);
            rest = after;
        }
        rest = rest[first_line(rest).len()..].trim_start();
    }
    Ok(pairs)
}

/// The pair at the start of `text`, and what follows it.
fn assignment(text: &str) -> Result<((String, String), &str), &'static str> {
    let text = text.strip_prefix("export ").unwrap_or(text);
    let (name, value) = first_line(text).split_once('=').ok_or("this line is not NAME=value")?;
    let from_value = text[name.len() + 1..].trim_start_matches([' ', '\t']);
    let name = name.trim();
    if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err("this line is not NAME=value");
    }
    let (value, after) = match from_value.chars().next() {
        Some(quote @ ('"' | '\'')) => unquote(&from_value[1..], quote)?,
        _ => (value.split(" #").next().unwrap_or_default().trim().to_owned(), from_value),
    };
    Ok(((name.to_owned(), value), after))
}

/// A quoted value may span lines, as a private key does.
fn unquote(text: &str, quote: char) -> Result<(String, &str), &'static str> {
    let mut value = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            _ if character == quote => {
                let after = first_line(characters.as_str()).trim();
                if !after.is_empty() && !after.starts_with('#') {
                    return Err("there is text after this value's closing quote");
                }
                return Ok((value, characters.as_str()));
            }
            ('\\', Some(escaped @ ('n' | '"' | '\\'))) if quote == '"' => {
                value.push(if escaped == 'n' { '\n' } else { escaped });
                characters.next();
            }
            _ => value.push(character),
        }
    }
    Err("this value has no closing quote")
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}
