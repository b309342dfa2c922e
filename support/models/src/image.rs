//! Images. One that a vendor refuses stays in the history and fails every later request, so each
//! is checked on its way in, and a request carries only as many as will fit.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use imagesize::ImageType;

use crate::seal::Fingerprint;
use crate::{Content, Message};

/// Anthropic's limit for one image, counted in base64.
const MAX_IMAGE_BYTES: usize = 5 * 1024 * 1024;
/// Anthropic's limit for either side.
const MAX_IMAGE_PIXELS: usize = 8000;
/// Past this many in one request, Anthropic lowers the limit on each side to 2000.
const MAX_IMAGES: usize = 20;
/// Leaves room for text within Gemini's 20 MB for one request.
const MAX_TOTAL_IMAGE_BYTES: usize = 15 * 1024 * 1024;

impl Content {
    /// An image from its base64 `data`, or why vendors would refuse it.
    ///
    /// The type is read from the file itself. Servers get `mime_type` wrong, and vendors check.
    pub fn image(mime_type: impl AsRef<str>, data: impl AsRef<str>) -> Result<Self> {
        let data = data.as_ref();
        let data =
            data.strip_prefix("data:").and_then(|url| url.split_once(',')).map_or(data, |p| p.1);
        let too_large = format!("the image is over the limit of {MAX_IMAGE_BYTES} bytes of base64");
        ensure!(data.len() <= 2 * MAX_IMAGE_BYTES, too_large);
        let bare: String = data.split_ascii_whitespace().collect();
        let bare = bare.trim_end_matches('=');
        ensure!(bare.len() <= MAX_IMAGE_BYTES, too_large);
        let file = STANDARD_NO_PAD.decode(bare).ok().context("the image is not valid base64")?;
        let mime_type = match imagesize::image_type(&file) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Webp) => "image/webp",
            Ok(ImageType::Gif) => "image/gif",
            _ => {
                let claimed: String = mime_type.as_ref().chars().take(60).collect();
                bail!("the image, said to be {claimed:?}, is not a PNG, JPEG, WebP or GIF file")
            }
        };
        let size = imagesize::blob_size(&file).ok().context("the image file is damaged")?;
        let (width, height) = (size.width, size.height);
        ensure!(
            [width, height].iter().all(|side| (1..=MAX_IMAGE_PIXELS).contains(side)),
            "the image is {width} by {height} pixels, and each side must be 1 to {MAX_IMAGE_PIXELS}"
        );
        Ok(Self::Image { mime_type: mime_type.into(), data: STANDARD.encode(file) })
    }
}

/// Keeps the newest images that this model can take, and puts a note in place of each of the
/// others. Returns those that it kept.
pub(crate) fn fit(
    messages: &mut [Message],
    types: &[&str],
    refused: &HashSet<Fingerprint>,
) -> HashSet<Fingerprint> {
    let (mut kept, mut count, mut bytes) = (HashSet::new(), 0, 0);
    let mut admit = |mime_type: &str, data: &str| {
        ensure!(count < MAX_IMAGES, "a request holds only the newest {MAX_IMAGES} images");
        // The variant is public, so not every image has been through `Content::image`.
        let image = Content::image(mime_type, data)?;
        let fingerprint = Fingerprint::EMPTY.and(&image);
        ensure!(!refused.contains(&fingerprint), "this model refused it");
        if let Content::Image { mime_type, data } = &image {
            ensure!(types.contains(&mime_type.as_str()), "this model does not take {mime_type}");
            ensure!(
                bytes + data.len() <= MAX_TOTAL_IMAGE_BYTES,
                "a request holds at most {MAX_TOTAL_IMAGE_BYTES} bytes of images"
            );
            (count, bytes) = (count + 1, bytes + data.len());
        }
        kept.insert(fingerprint);
        Ok(image)
    };
    for message in messages.iter_mut().rev() {
        let Message::Results(results) = message else { continue };
        for piece in results.iter_mut().flat_map(|result| &mut result.output.content).rev() {
            if let Content::Image { mime_type, data } = piece {
                *piece = admit(mime_type, data).unwrap_or_else(|why| Content::Text {
                    text: format!("[An image was left out: {why}.]"),
                });
            }
        }
    }
    kept
}
