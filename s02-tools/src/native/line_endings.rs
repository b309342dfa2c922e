//! A hard edge: the model reads and writes `\n`, but the file may hold `\r\n`, or both.

pub(super) fn to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// `new` with `\r\n` endings if most lines of `file` have them, and otherwise as it is.
pub(super) fn like(file: &str, new: &str) -> String {
    let mostly_crlf = file.matches("\r\n").count() * 2 > file.matches('\n').count();
    if mostly_crlf { to_lf(new).replace('\n', "\r\n") } else { new.into() }
}

/// Replaces `old`, which begins at `start` in `to_lf(file)`, with `new`.
pub(super) fn replace(file: &str, start: usize, old: &str, new: &str) -> String {
    // A model quotes the lines around its change. Those keep the very bytes that they have.
    let before = shared(old.chars(), new.chars());
    let after = shared(old[before..].chars().rev(), new[before..].chars().rev());

    let from = offset_in(file, start + before);
    let to = offset_in(file, start + old.len() - after);
    [&file[..from], &like(file, &new[before..new.len() - after]), &file[to..]].concat()
}

/// How many bytes two runs of characters agree on.
fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// Turns an offset in `to_lf(file)` into the same place in `file`.
fn offset_in(file: &str, lf_offset: usize) -> usize {
    let step = |at: usize| if file.as_bytes()[at..].starts_with(b"\r\n") { 2 } else { 1 };
    (0..lf_offset).fold(0, |at, _| at + step(at))
}
