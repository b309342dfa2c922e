//! A hard edge: one cap on what any tool hands the model. Vendors refuse too much, and nothing.

use models::{Content, Output};
use s01_loop::OUTPUT_LIMIT;

/// The most images that one call may hand to the model.
const IMAGE_LIMIT: usize = 8;

pub(crate) fn cap(mut output: Output) -> Output {
    let is_image = |piece: &Content| matches!(piece, Content::Image { .. });
    output
        .content
        .retain(|piece| !matches!(piece, Content::Text { text } if text.trim().is_empty()));
    if output.content.is_empty() {
        return Output::new(output.status, "[No output.]");
    }

    let (mut bytes, mut images) = (0, 0);
    for piece in &output.content {
        match piece {
            Content::Text { text } => bytes += text.len() + 1,
            Content::Image { .. } => images += 1,
        }
    }
    if bytes <= OUTPUT_LIMIT + 1 && images <= IMAGE_LIMIT {
        return output;
    }

    // The end is kept as well as the start: that is where a build log says that it failed.
    let mut text = output.text();
    if text.len() > OUTPUT_LIMIT {
        text.insert_str(0, &disk::keep_output(&text));
    }
    if images > IMAGE_LIMIT {
        text += &format!("\n[Only {IMAGE_LIMIT} of {images} images follow; that is the limit.]");
    }
    let mut capped = Output::new(output.status, disk::clip(&text, OUTPUT_LIMIT));
    capped.content.extend(output.content.into_iter().filter(is_image).take(IMAGE_LIMIT));
    capped
}
