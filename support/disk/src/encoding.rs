//! Not every text file is UTF-8. PowerShell saves UTF-16, Notepad may add a byte order mark (BOM),
//! and older programs use one byte a character.
//!
//! The rule here: decoding and then encoding gives back the very same bytes. That is what lets an
//! edit change one word and leave the rest of the file alone.

use anyhow::{Context, Result, anyhow, ensure};

/// How much of a file is looked at to tell text from binary.
pub(crate) const SAMPLE_BYTES: usize = 8192;

/// Windows-1252 is Latin-1 but for the bytes 0x80 to 0x9F, which stand for these.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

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
    /// One byte a character. Every byte has a character, so nothing is lost even when the file is
    /// really in some other code page.
    Windows1252,
}

impl Encoding {
    /// The bytes of a whole file that holds `text`.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let mut bytes = self.bom().to_vec();
        match self {
            Self::Utf8 | Self::Utf8Bom => bytes.extend_from_slice(text.as_bytes()),
            Self::Utf16 { big_endian, .. } => {
                let split = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                bytes.extend(text.encode_utf16().flat_map(split));
            }
            Self::Windows1252 => {
                for character in text.chars() {
                    bytes.push(byte_for(character).with_context(|| {
                        format!(
                            "the file is not UTF-8, and its encoding (read as Windows-1252) has no \
                             {character:?}; leave that character out, or convert the file to UTF-8"
                        )
                    })?);
                }
            }
        }
        Ok(bytes)
    }

    /// What a file's first bytes say. `Utf8` is only a guess: [`decode`] has the last word.
    pub(crate) fn detect(bytes: &[u8]) -> Result<Self> {
        let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
        Ok(match sample {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return Err(anyhow!("it is UTF-32 text; save it as UTF-8"));
            }
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8Bom,
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, bom: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, bom: true },
            _ if looks_like_utf16(sample, false) => Self::Utf16 { big_endian: false, bom: false },
            _ if looks_like_utf16(sample, true) => Self::Utf16 { big_endian: true, bom: false },
            _ if sample.contains(&0) || sample.starts_with(b"%PDF-") => {
                return Err(anyhow!("it is a binary file, not text"));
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
}

/// A whole file's text, and the encoding that turns it back into the same bytes.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<(String, Encoding)> {
    let encoding = Encoding::detect(&bytes)?;
    bytes.drain(..encoding.bom().len());
    if let Encoding::Utf16 { big_endian, .. } = encoding {
        ensure!(bytes.len().is_multiple_of(2), "it is UTF-16 text that ends in half a character");
        let text: Result<String, _> = char::decode_utf16(units(&bytes, big_endian)).collect();
        return Ok((text.map_err(|_| anyhow!("it is damaged UTF-16 text"))?, encoding));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok((text, encoding)),
        Err(error) if encoding == Encoding::Utf8Bom || is_mostly_utf8(error.as_bytes()) => {
            let offset = error.utf8_error().valid_up_to() + encoding.bom().len();
            let kind = if encoding == Encoding::Utf8Bom { "marked as" } else { "mostly" };
            Err(anyhow!("it is {kind} UTF-8, but the byte at offset {offset} is not UTF-8"))
        }
        Err(error) => Ok((decode_windows_1252(error.as_bytes()), Encoding::Windows1252)),
    }
}

/// A damaged UTF-8 file must not be taken for an old one, or what is added would not match the rest.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += chunk.invalid().len();
    }
    good >= bad
}

pub(crate) fn decode_windows_1252(bytes: &[u8]) -> String {
    let character = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    bytes.iter().map(character).collect()
}

fn byte_for(character: char) -> Option<u8> {
    match u8::try_from(character) {
        Ok(byte @ (..0x80 | 0xA0..)) => Some(byte),
        _ => (0x80..=0x9F).zip(WINDOWS_1252).find(|(_, c)| *c == character).map(|(byte, _)| byte),
    }
}

pub(crate) fn units(bytes: &[u8], big_endian: bool) -> impl Iterator<Item = u16> {
    let join = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    bytes.as_chunks().0.iter().map(move |pair| join(*pair))
}

/// Without a BOM, UTF-16 shows itself by being mostly ASCII with a zero in every other byte.
fn looks_like_utf16(sample: &[u8], big_endian: bool) -> bool {
    let is_control = |unit| matches!(unit, 0..=8 | 14..=26);
    let ascii = units(sample, big_endian).filter(|unit| *unit < 0x80).count();
    sample.len().is_multiple_of(2)
        && ascii >= 2
        && ascii > sample.len() / 4
        && !units(sample, big_endian).any(is_control)
}
