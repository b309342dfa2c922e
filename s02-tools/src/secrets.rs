//! A hard edge: `env` prints keys, and an error often quotes the one that was refused. The model
//! has no use for them, and what it is sent is stored as well.

use anyhow::{Result, ensure};
use models::{Content, Output, Status};
use terminal::{SECRET, without_secrets};

use crate::{Change, Effect};

pub(crate) fn masked(mut output: Output) -> Output {
    let mask = if output.status == Status::Ok { without_secrets } else { terminal::mask };
    for piece in &mut output.content {
        if let Content::Text { text } = piece {
            *text = mask(text);
        }
    }
    output
}

/// A model that was shown a mask may write it back, in the place of the key.
pub(crate) fn check_write(effect: Effect) -> Result<()> {
    let Effect::Write { path, change: Change::Whole(new) } = effect else { return Ok(()) };
    let old = new.contains(SECRET).then(|| disk::read_text(&path, 64 << 20).ok()).flatten();
    ensure!(
        old.is_none_or(|old| without_secrets(&old.text) == old.text),
        "this file holds a secret, which you were shown as {SECRET}, and this write would lose it. \
         Use edit_file on the text round it"
    );
    Ok(())
}
