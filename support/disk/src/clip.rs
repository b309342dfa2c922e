//! Cutting text to a size.
//!
//! `&text[..limit]` panics when the limit falls inside a character, and it throws away the end,
//! which is where a build log says that the build failed.

use std::borrow::Cow;

/// The longest start of `text` that fits in `max_bytes`.
pub fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// The longest end of `text` that fits in `max_bytes`.
pub fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// `text` if it fits in `max_bytes`; otherwise its start, a notice and its end, which together do.
pub fn clip(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return Cow::Borrowed(text);
    }
    Cow::Owned(clip_ends(text, text, text.len() as u64, max_bytes))
}

/// [`clip`] for a text over `max_bytes` that was too long to hold: only its two ends were kept.
pub fn clip_ends(start: &str, end: &str, total_bytes: u64, max_bytes: usize) -> String {
    let notice = |cut: u64| format!("\n[... {cut} bytes cut; the limit is {max_bytes} ...]\n");
    // The notice's length depends on the count in it, so leave room for the largest count.
    let Some(room) = max_bytes.checked_sub(notice(total_bytes).len()) else {
        let dots = head("...", max_bytes);
        return format!("{}{dots}", head(start, max_bytes - dots.len()));
    };
    let start = head(start, room / 2);
    let end = tail(end, room - start.len());
    let cut = total_bytes.saturating_sub((start.len() + end.len()) as u64);
    format!("{start}{}{end}", notice(cut))
}
