//! Changing a file that someone else may be changing too.
//!
//! Copies of this program take turns, through a lock. An editor knows nothing of that lock, so the
//! file is also read again at the last moment, and an edit of what is no longer there is refused.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::lock::Lock;
use crate::{encoding, read, write};

/// Replaces a file's text with what `change` makes of it, in the same encoding. Returns its new size.
pub fn edit_text(
    path: &Path,
    max_bytes: u64,
    change: impl FnOnce(&str) -> Result<String>,
) -> Result<usize> {
    read::open(path)?;
    let _turn = Lock::contents_of(path)?;
    let old = read::read_bytes(path, max_bytes)?;
    let (text, encoding) = encoding::decode(&old)?;
    // Some code pages have two spellings of one character, and only one is ever written.
    ensure!(
        encoding.encode(&text).is_ok_and(|bytes| bytes == old),
        "saving it as {} would change other bytes too; convert the file to UTF-8",
        encoding.codec().name()
    );
    let new = encoding.encode(&change(&text)?)?;
    if new != old {
        write::write_if_unchanged(path, &new, &old)?;
    }
    Ok(new.len())
}
