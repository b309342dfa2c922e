//! Which tool names every vendor accepts.

/// OpenAI's limit, which is the lowest.
const MAX_NAME_LENGTH: usize = 64;

/// Whether every vendor accepts `name`: 1 to 64 ASCII letters, digits, `_` and `-`, of which the
/// first is a letter or `_`.
pub fn is_portable_name(name: &str) -> bool {
    name.len() <= MAX_NAME_LENGTH && name.starts_with(may_start) && name.chars().all(is_plain)
}

/// A model may invent any name, and vendors check the names in the history too.
pub(crate) fn made_portable(name: &str) -> String {
    let start = (!name.starts_with(may_start)).then_some('_');
    let rest = name.chars().map(|c| if is_plain(c) { c } else { '_' });
    start.into_iter().chain(rest).take(MAX_NAME_LENGTH).collect()
}

pub(crate) fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn may_start(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}
