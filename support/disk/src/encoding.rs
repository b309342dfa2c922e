//! Not every text file is UTF-8. PowerShell saves UTF-16, Notepad may add a byte order mark (BOM),
//! and older programs use the code page of their country.
//!
//! A file does not say which code page it is in, so `chardetng`, Firefox's detector, guesses. It
//! never says "I don't know", and with only a word or two it is often wrong. So a guess stays
//! marked as one: whoever reads is told, and may name another.

use anyhow::{Context, Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding as Codec, UTF_8, UTF_16BE, UTF_16LE};

/// How much of a file is looked at to tell text from binary.
pub(crate) const SAMPLE_BYTES: usize = 8192;

/// The detector is slow, and learns nothing more after this much.
pub(crate) const ENOUGH_BYTES: usize = 32 * 1024;

/// Bytes that have become text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// The characters, without a BOM. Line endings are as they came.
    pub text: String,
    /// How to write them back.
    pub encoding: Encoding,
}

/// The text in `bytes`, wherever they came from, or why there is none.
pub fn decode(bytes: &[u8]) -> Result<Text> {
    Encoding::of(bytes, None)?.decode(bytes)
}

/// How characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(crate) codec: &'static Codec,
    pub(crate) bom: &'static [u8],
    is_guess: bool,
}

impl Encoding {
    /// With no BOM.
    pub const UTF_8: Self = Self { codec: UTF_8, bom: &[], is_guess: false };

    /// The one with this name, such as `gbk` or `latin1`.
    pub fn named(name: &str) -> Result<Self> {
        let codec = Codec::for_label_no_replacement(name.as_bytes()).with_context(|| {
            format!("there is no encoding {name:?}; try utf-8, windows-1252, gbk or shift_jis")
        })?;
        Ok(Self { codec, ..Self::UTF_8 })
    }

    /// Its name, if it is only a guess.
    pub fn guessed(self) -> Option<&'static str> {
        self.is_guess.then(|| self.codec.name())
    }

    /// The bytes of a whole file that holds `text`.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let mut bytes = self.bom.to_vec();
        // `encoding_rs` is made for the web, which reads UTF-16 and never writes it.
        if self.is_utf16() {
            let split = if self.codec == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            bytes.extend(text.encode_utf16().flat_map(split));
            return Ok(bytes);
        }
        let (encoded, _, lacks_some) = self.codec.encode(text);
        let is_lacking = |character: &char| self.codec.encode(&character.to_string()).2;
        if lacks_some && let Some(character) = text.chars().find(is_lacking) {
            bail!(
                "the file is not UTF-8, and its encoding (read as {}) has no {character:?}; \
                 leave that character out, or convert the file to UTF-8",
                self.codec.name()
            );
        }
        bytes.extend_from_slice(&encoded);
        Ok(bytes)
    }

    pub(crate) fn of(bytes: &[u8], name: Option<&str>) -> Result<Self> {
        Ok(Self::known(bytes, name)?.unwrap_or_else(|| Self::guess(bytes)))
    }

    /// What the first bytes say, or else what `name` does.
    pub(crate) fn known(bytes: &[u8], name: Option<&str>) -> Result<Option<Self>> {
        // Real models often send an empty text to mean "none".
        let named = name.filter(|name| !name.is_empty()).map(Self::named).transpose()?;
        let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
        let (codec, bom): (_, &[u8]) = match sample {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                bail!("it is UTF-32 text; save it as UTF-8")
            }
            [0xEF, 0xBB, 0xBF, ..] => (UTF_8, &[0xEF, 0xBB, 0xBF]),
            [0xFF, 0xFE, ..] => (UTF_16LE, &[0xFF, 0xFE]),
            [0xFE, 0xFF, ..] => (UTF_16BE, &[0xFE, 0xFF]),
            _ if named.is_some_and(Self::is_utf16) => return Ok(named),
            _ if is_utf16(sample, u16::from_le_bytes) => (UTF_16LE, &[]),
            _ if is_utf16(sample, u16::from_be_bytes) => (UTF_16BE, &[]),
            _ if sample.contains(&0) || sample.starts_with(b"%PDF-") => {
                bail!("it is a binary file, not text")
            }
            _ => return Ok(named),
        };
        Ok(Some(Self { codec, bom, is_guess: false }))
    }

    /// UTF-8 if the bytes are that, even if they stop inside a character. Else the detector's word.
    pub(crate) fn guess(bytes: &[u8]) -> Self {
        let Err(error) = str::from_utf8(bytes) else { return Self::UTF_8 };
        let ascii = Codec::ascii_valid_up_to(bytes);
        if error.error_len().is_none() && error.valid_up_to() > ascii {
            return Self::UTF_8;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector
            .feed(&bytes[ascii.saturating_sub(2)..bytes.len().min(ascii + ENOUGH_BYTES)], false);
        Self { codec: detector.guess(None, Utf8Detection::Deny), bom: &[], is_guess: true }
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Result<Text> {
        let body = bytes.strip_prefix(self.bom).unwrap_or(bytes);
        let text = self.codec.decode_without_bom_handling_and_without_replacement(body);
        let text = text.with_context(|| {
            if self.codec == UTF_8 {
                let offset = Codec::utf8_valid_up_to(bytes);
                format!("it is damaged UTF-8 text: the byte at offset {offset} is not UTF-8")
            } else if self.is_utf16() && body.len() % 2 == 1 {
                "it is UTF-16 text that ends in half a character".into()
            } else {
                format!("it is not valid {} text", self.codec.name())
            }
        })?;
        Ok(Text { text: text.into_owned(), encoding: self })
    }

    /// For text that is only shown. A damaged byte becomes `�`.
    pub(crate) fn show(self, bytes: &[u8]) -> String {
        let body = bytes.strip_prefix(self.bom).unwrap_or(bytes);
        self.codec.decode_without_bom_handling(body).0.into_owned()
    }

    /// A line to put before such text, if it rests on a guess.
    pub(crate) fn notice(self) -> String {
        let notice = |name| format!("[Not UTF-8. The encoding is guessed to be {name}.]\n");
        self.guessed().map(notice).unwrap_or_default()
    }

    pub(crate) fn is_utf16(self) -> bool {
        self.codec == UTF_16LE || self.codec == UTF_16BE
    }
}

/// Without a BOM, UTF-16 shows itself by being mostly ASCII with a zero in every other byte.
fn is_utf16(sample: &[u8], join: fn([u8; 2]) -> u16) -> bool {
    let mut units = sample.as_chunks().0.iter().copied().map(join);
    let ascii = units.clone().filter(|unit| *unit < 0x80).count();
    ascii >= 2 && ascii > sample.len() / 4 && !units.any(|unit| matches!(unit, 0..=8 | 14..=26))
}
