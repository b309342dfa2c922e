//! A hard edge: an error often quotes the key that was refused, and the model has no use for it.

use models::{Content, Output, Status};

/// A success is left whole. The model may write a file back, and must not write a mask into it.
pub(crate) fn masked(mut output: Output) -> Output {
    for piece in &mut output.content {
        if let Content::Text { text } = piece
            && output.status != Status::Ok
        {
            *text = terminal::mask(text);
        }
    }
    output
}
