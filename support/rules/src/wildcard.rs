//! A name in which `*` is any text. At worst, time grows with the product of the two lengths.

use wildmatch::WildMatchPattern;

/// A `?` is only itself, so the part of "any one character" goes to one that no name has.
pub(crate) fn exactly(pattern: &str, name: &str) -> bool {
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}

/// People copy names from many hosts, and write `_` for whatever one of them could not show.
/// So a `_` fits any one character, but no letter or digit.
pub(crate) fn loosely(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_ascii_lowercase(), name.to_ascii_lowercase());
    let is_sign = |c: char| !c.is_ascii_alphanumeric();
    WildMatchPattern::<'*', '_'>::new(&pattern).matches(&name)
        && exactly(&pattern.replace(|c| c != '*' && is_sign(c), "_"), &name.replace(is_sign, "_"))
}
