//! What a server writes beside its messages: its stderr, and lines that are not clean JSON.
//!
//! It is outside text in any amount, so each line is cut, and so is a flood of lines.

use std::{collections::BTreeMap, fmt::Write, sync::Mutex};

use crate::{lock::lock, text::secrets::mask};

const MAX_LINE_BYTES: usize = 16 << 10;

/// Counted afresh at each message to the server, so that a flood at its start does not hide the
/// traceback of a later call.
const MAX_LINES: usize = 1000;

static LINES: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

/// What to show of one more line from `server`, if anything.
pub(crate) fn admit(server: &str, line: &[u8]) -> Option<String> {
    let mut lines = lock(&LINES);
    let count = lines.entry(server.to_owned()).or_default();
    *count += 1;
    match count.checked_sub(MAX_LINES + 1) {
        None => Some(shortened(line.trim_ascii_end())),
        Some(0) => Some(format!("… over {MAX_LINES} lines; the rest is left out")),
        Some(_) => None,
    }
}

pub(crate) fn count_afresh(server: &str) {
    lock(&LINES).remove(server);
}

fn shortened(line: &[u8]) -> String {
    // More is masked than is shown: half of a secret could not be recognised.
    let start = &line[..line.len().min(4 * MAX_LINE_BYTES)];
    let mut text = String::new();
    for chunk in start.utf8_chunks() {
        text += chunk.valid();
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
    }
    let text = mask(&text);
    if text.len() <= MAX_LINE_BYTES && start.len() == line.len() {
        return text;
    }
    format!("{}… ({} bytes in all)", disk::head(&text, MAX_LINE_BYTES), line.len())
}
