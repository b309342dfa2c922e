//! A file in a code page does not say which. `chardetng`, Firefox's detector, tells from the text.
//!
//! It is made for whole web pages, and it never says "I don't know". The rest of this file is for
//! what a project has and the web has not: files with just one foreign word, and damaged logs.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The detector is slow, and learns nothing more after this much.
const ENOUGH_BYTES: usize = 32 * 1024;

/// The encoding of text that has no byte order mark. Damaged UTF-8 is still UTF-8.
pub(crate) fn guess(bytes: &[u8]) -> Result<&'static Encoding> {
    let Err(error) = str::from_utf8(bytes) else { return Ok(UTF_8) };
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let sample = &bytes[start..bytes.len().min(start + ENOUGH_BYTES)];

    // To the detector, `£5` is Polish for `Ł5`. With so little to go on, expect a Western text.
    let variety = sample.iter().filter(|byte| !byte.is_ascii()).collect::<BTreeSet<_>>().len();
    let country = (variety < 4).then_some(b"uk".as_slice());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let guess = detector.guess(country, Utf8Detection::Deny);

    // Any bytes at all fit a one-byte code page, but they do not form UTF-8 by chance for long.
    let is_utf8 = |line: &[u8]| !line.is_ascii() && str::from_utf8(line).is_ok();
    let starts_as_utf8 = bytes[..error.valid_up_to()].iter().filter(|b| **b >= 0xC0).count() > 1;
    if guess.is_single_byte() && (starts_as_utf8 || bytes.split(|b| *b == b'\n').any(is_utf8)) {
        return Ok(UTF_8);
    }
    // Windows-1252 is also its answer when it has none. No Western word looks like `Èâàí`.
    let is_foreign_word = |run: &[u8]| run.iter().all(|b| *b >= 0xC0) && run[0] != run[1];
    ensure!(
        guess != WINDOWS_1252 || !sample.windows(4).any(is_foreign_word),
        "it is not UTF-8, and has too little text to tell its encoding; convert it to UTF-8"
    );
    Ok(guess)
}
