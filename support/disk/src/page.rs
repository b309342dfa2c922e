//! Reading part of a file of any size. Memory depends on the page, never on the file, even when
//! the file is a single line of a gigabyte.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Result, bail};

use crate::cause::plain;
use crate::clip::head;
use crate::encoding::{Encoding, SAMPLE_BYTES, decode_windows_1252, units};

/// Some whole lines of a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// The lines, with CRLF shown as LF.
    pub text: String,
    /// Where the next page starts, unless this one reached the end.
    pub next_line: Option<usize>,
}

/// Reads from `first_line` (counted from 1) until `max_lines` or `max_bytes` is reached.
///
/// A page holds at least one line, so paging always moves on. A line that is over `max_bytes` all
/// by itself is cut, with a notice.
pub fn read_page(
    path: &Path,
    first_line: usize,
    max_lines: usize,
    max_bytes: usize,
) -> Result<Page> {
    let first_line = first_line.max(1);
    let mut reader = open_lines(path)?;
    let mut passed = 0;
    while passed + 1 < first_line && reader.skip_until(b'\n').map_err(plain)? > 0 {
        passed += 1;
    }
    if first_line > 1 && at_end(&mut reader)? {
        let lines = if passed == 1 { "line" } else { "lines" };
        bail!("line {first_line} is past the end: the file has {passed} {lines}");
    }

    let mut text = String::new();
    let mut number = first_line;
    while !at_end(&mut reader)? {
        if number - first_line >= max_lines.max(1) {
            return Ok(Page { text, next_line: Some(number) });
        }
        let line = start_of_line(&mut reader, max_bytes).map_err(plain)?;
        if text.len() + line.len() <= max_bytes {
            text += &line;
        } else if number > first_line {
            return Ok(Page { text, next_line: Some(number) });
        } else {
            if !line.ends_with('\n') {
                reader.skip_until(b'\n').map_err(plain)?;
            }
            let notice = format!("[... line {number} is cut; the limit is {max_bytes} bytes]\n");
            let kept = head(&line, max_bytes.saturating_sub(notice.len()));
            let next_line = (!at_end(&mut reader)?).then_some(number + 1);
            return Ok(Page { text: format!("{kept}{notice}"), next_line });
        }
        number += 1;
    }
    Ok(Page { text, next_line: None })
}

fn at_end(reader: &mut impl BufRead) -> io::Result<bool> {
    Ok(reader.fill_buf().map_err(plain)?.is_empty())
}

/// The next line, or enough of it to know that it is over `max_bytes`.
fn start_of_line(reader: &mut impl BufRead, max_bytes: usize) -> io::Result<String> {
    // The spare bytes make room for a CR, and for a character that straddles the limit.
    let limit = (max_bytes as u64).saturating_add(4);
    let mut bytes = Vec::new();
    let stopped_early = reader.take(limit).read_until(b'\n', &mut bytes)? as u64 == limit;
    if bytes.ends_with(b"\r\n") {
        bytes.remove(bytes.len() - 2);
    }
    // Each line is judged alone, so one stray byte in a log does not garble all the other lines.
    Ok(match str::from_utf8(&bytes) {
        Ok(line) => line.to_owned(),
        Err(error) if stopped_early && error.error_len().is_none() => {
            String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()
        }
        Err(_) => decode_windows_1252(&bytes),
    })
}

/// The file after its BOM, in a form where the byte `\n` ends a line.
fn open_lines(path: &Path) -> Result<Box<dyn BufRead>> {
    let mut file = crate::read::open(path)?;
    let mut sample = Vec::new();
    file.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut sample).map_err(plain)?;
    let encoding = Encoding::detect(&sample)?;
    sample.drain(..encoding.bom().len());
    let source = Cursor::new(sample).chain(file);
    Ok(match encoding {
        Encoding::Utf16 { big_endian, .. } => {
            Box::new(BufReader::new(FromUtf16 { source, big_endian, ready: Cursor::default() }))
        }
        _ => Box::new(BufReader::with_capacity(64 * 1024, source)),
    })
}

/// Reads UTF-16 and hands out UTF-8, a block at a time.
struct FromUtf16<R> {
    source: R,
    big_endian: bool,
    ready: Cursor<Vec<u8>>,
}

impl<R: Read> Read for FromUtf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if at_end(&mut self.ready)? {
            let mut block = self.next_units(4096)?;
            // An emoji takes two units. Do not end a block between them.
            if matches!(block.last(), Some(0xD800..=0xDBFF)) {
                block.extend(self.next_units(1)?);
            }
            self.ready = Cursor::new(String::from_utf16_lossy(&block).into_bytes());
        }
        self.ready.read(buffer)
    }
}

impl<R: Read> FromUtf16<R> {
    fn next_units(&mut self, count: u64) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(count * 2).read_to_end(&mut bytes)?;
        Ok(units(&bytes, self.big_endian).collect())
    }
}
