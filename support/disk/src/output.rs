//! What a program printed. It is read as a file is, but it is never refused: one stray byte must
//! not cost the rest.

use crate::clip::{clip, clip_ends};
use crate::encoding::Encoding;

/// Output as text of at most `max_bytes`. If its encoding is a guess, a notice comes first.
///
/// `start` and `end` are all that was kept of its `total_bytes`. They may overlap.
pub fn show_output(start: &[u8], end: &[u8], total_bytes: u64, max_bytes: usize) -> String {
    // `end` may begin inside a character. In any code page, one begins at a byte below `0`.
    let whole_end = &end[end.iter().position(|byte| *byte < b'0').unwrap_or(end.len())..];
    let is_whole = start.len() as u64 == total_bytes;
    // And `start` may stop inside one, so its last bytes show nothing.
    let shows_nothing = !is_whole && start[..start.len().saturating_sub(3)].is_ascii();
    let sample = if shows_nothing { whole_end } else { start };
    let known = Encoding::known(start, None).unwrap_or(Some(Encoding::UTF_8));
    let encoding = known.unwrap_or_else(|| Encoding::guess(sample));

    let (notice, start) = (encoding.notice(), encoding.show(start));
    let notice = clip(&notice, max_bytes);
    let room = max_bytes - notice.len();
    if is_whole {
        return format!("{notice}{}", clip(&start, room));
    }
    let end = match encoding.guessed() {
        Some(_) if whole_end.len() > end.len() / 2 => whole_end,
        _ if encoding.is_utf16() && (total_bytes - end.len() as u64) % 2 == 1 => {
            end.get(1..).unwrap_or_default()
        }
        _ => end,
    };
    format!("{notice}{}", clip_ends(&start, &encoding.show(end), total_bytes, room))
}
