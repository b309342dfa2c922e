//! Not every text file is UTF-8. PowerShell saves UTF-16, Notepad may add a byte order mark (BOM),
//! and older programs use the code page of their country.
//!
//! A file is written back in the encoding that it was read in. That is what lets an edit change
//! one word and leave the rest of the file alone.

use anyhow::{Context, Result, bail};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::code_page;

/// How much of a file is looked at to tell text from binary.
pub(crate) const SAMPLE_BYTES: usize = 8192;

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8.
    #[default]
    Utf8,
    /// UTF-8 after the bytes `EF BB BF`.
    Utf8Bom,
    /// UTF-16.
    Utf16 {
        /// Whether the high byte comes first.
        big_endian: bool,
        /// Whether the file opens with a byte order mark.
        bom: bool,
    },
    /// The code page of Western Europe and the Americas.
    Windows1252,
    /// Another code page, such as Windows-1251 or Shift_JIS.
    CodePage(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// The bytes of a whole file that holds `text`.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let mut bytes = self.bom().to_vec();
        // `encoding_rs` is made for the web, which reads UTF-16 and never writes it.
        if let Self::Utf16 { big_endian, .. } = self {
            let split = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            bytes.extend(text.encode_utf16().flat_map(split));
            return Ok(bytes);
        }
        let (encoded, _, lacks_some) = self.codec().encode(text);
        let is_lacking = |character: &char| self.codec().encode(&character.to_string()).2;
        if lacks_some && let Some(character) = text.chars().find(is_lacking) {
            bail!(
                "the file is not UTF-8, and its encoding (read as {}) has no {character:?}; \
                 leave that character out, or convert the file to UTF-8",
                self.codec().name()
            );
        }
        bytes.extend_from_slice(&encoded);
        Ok(bytes)
    }

    /// What a file's first bytes say. `Utf8` only means that they name nothing else.
    pub(crate) fn detect(bytes: &[u8]) -> Result<Self> {
        let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
        Ok(match sample {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                bail!("it is UTF-32 text; save it as UTF-8")
            }
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8Bom,
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, bom: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, bom: true },
            _ if is_utf16(sample, u16::from_le_bytes) => {
                Self::Utf16 { big_endian: false, bom: false }
            }
            _ if is_utf16(sample, u16::from_be_bytes) => {
                Self::Utf16 { big_endian: true, bom: false }
            }
            _ if sample.contains(&0) || sample.starts_with(b"%PDF-") => {
                bail!("it is a binary file, not text")
            }
            _ => Self::Utf8,
        })
    }

    pub(crate) fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8Bom => &[0xEF, 0xBB, 0xBF],
            Self::Utf16 { big_endian: false, bom: true } => &[0xFF, 0xFE],
            Self::Utf16 { big_endian: true, bom: true } => &[0xFE, 0xFF],
            _ => &[],
        }
    }

    pub(crate) fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 | Self::Utf8Bom => UTF_8,
            Self::Utf16 { big_endian: false, .. } => UTF_16LE,
            Self::Utf16 { big_endian: true, .. } => UTF_16BE,
            Self::Windows1252 => WINDOWS_1252,
            Self::CodePage(codec) => codec,
        }
    }
}

/// A whole file's text, and its encoding.
pub(crate) fn decode(bytes: &[u8]) -> Result<(String, Encoding)> {
    let encoding = match Encoding::detect(bytes)? {
        Encoding::Utf8 => match code_page::guess(bytes)? {
            codec if codec == UTF_8 => Encoding::Utf8,
            codec if codec == WINDOWS_1252 => Encoding::Windows1252,
            codec => Encoding::CodePage(codec),
        },
        marked => marked,
    };
    let (codec, body) = (encoding.codec(), &bytes[encoding.bom().len()..]);
    let text = codec.decode_without_bom_handling_and_without_replacement(body);
    let text = text.with_context(|| match encoding {
        Encoding::Utf8 | Encoding::Utf8Bom => {
            let offset = encoding_rs::Encoding::utf8_valid_up_to(bytes);
            format!("it is damaged UTF-8 text: the byte at offset {offset} is not UTF-8")
        }
        Encoding::Utf16 { .. } if body.len() % 2 == 1 => {
            "it is UTF-16 text that ends in half a character".into()
        }
        _ => format!("it is damaged {} text", codec.name()),
    })?;
    Ok((text.into_owned(), encoding))
}

/// Without a BOM, UTF-16 shows itself by being mostly ASCII with a zero in every other byte.
fn is_utf16(sample: &[u8], join: fn([u8; 2]) -> u16) -> bool {
    let (pairs, odd_byte) = sample.as_chunks();
    let mut units = pairs.iter().copied().map(join);
    let ascii = units.clone().filter(|unit| *unit < 0x80).count();
    odd_byte.is_empty()
        && ascii >= 2
        && ascii > sample.len() / 4
        && !units.any(|unit| matches!(unit, 0..=8 | 14..=26))
}
