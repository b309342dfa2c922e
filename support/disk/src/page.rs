//! Reading part of a file of any size. Memory depends on the page, never on the file, even when
//! the file is a single line of a gigabyte.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Result, bail};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::cause::plain;
use crate::clip::head;
use crate::code_page;
use crate::encoding::{Encoding, SAMPLE_BYTES};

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
    let (mut reader, opening) = open_lines(path)?;
    let mut passed = 0;
    while passed + 1 < first_line && reader.skip_until(b'\n').map_err(plain)? > 0 {
        passed += 1;
    }
    if first_line > 1 && at_end(&mut reader)? {
        let lines = if passed == 1 { "line" } else { "lines" };
        bail!("line {first_line} is past the end: the file has {passed} {lines}");
    }

    let (bytes, is_cut) = enough_lines(&mut reader, max_lines, max_bytes).map_err(plain)?;
    let lines = decode(&bytes, is_cut, opening)?.replace("\r\n", "\n");
    let (mut text, mut lines) = (String::new(), lines.split_inclusive('\n').peekable());
    let mut next = first_line;
    while let Some(line) = lines.next_if(|line| text.len() + line.len() <= max_bytes) {
        text += line;
        next += 1;
    }
    if let Some(line) = lines.next_if(|_| text.is_empty()) {
        if !line.ends_with('\n') {
            reader.skip_until(b'\n').map_err(plain)?;
        }
        let notice = format!("[... line {next} is cut; the limit is {max_bytes} bytes]\n");
        text = format!("{}{notice}", head(line, max_bytes.saturating_sub(notice.len())));
        next += 1;
    }
    let goes_on = lines.peek().is_some() || !at_end(&mut reader)?;
    Ok(Page { text, next_line: goes_on.then_some(next) })
}

fn at_end(reader: &mut impl BufRead) -> io::Result<bool> {
    Ok(reader.fill_buf().map_err(plain)?.is_empty())
}

/// Up to `max_lines`, or more than a page can hold. Also says whether the last line is cut short.
fn enough_lines(
    reader: &mut impl BufRead,
    max_lines: usize,
    max_bytes: usize,
) -> io::Result<(Vec<u8>, bool)> {
    // Text takes at most twice the room in a file that it takes on a page, as `\r\n` does.
    let mut reader = reader.take((max_bytes as u64).saturating_mul(2).saturating_add(8));
    let mut bytes = Vec::new();
    for _ in 0..max_lines.max(1) {
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
    }
    Ok((bytes, reader.limit() == 0))
}

/// A page may be too short to show its code page, so the file's `opening` lines are asked as well.
/// Without them, it is known to be UTF-8. A damaged byte costs only itself, and shows as `�`.
fn decode(bytes: &[u8], is_cut: bool, opening: Option<Vec<u8>>) -> Result<String> {
    let is_utf8 = str::from_utf8(bytes).err().is_none_or(|e| is_cut && e.error_len().is_none());
    let codec = match opening {
        Some(opening) if !is_utf8 => code_page::guess(&[&opening, bytes].concat())?,
        _ => UTF_8,
    };
    Ok(codec.decode_without_bom_handling(bytes).0.into_owned())
}

/// The file after its BOM, in a form where the byte `\n` ends a line. If nothing marks its
/// encoding, its opening lines too.
fn open_lines(path: &Path) -> Result<(impl BufRead, Option<Vec<u8>>)> {
    let mut file = crate::read::open(path)?;
    let mut sample = Vec::new();
    file.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut sample).map_err(plain)?;
    let encoding = Encoding::detect(&sample)?;
    sample.drain(..encoding.bom().len());

    let whole_lines = sample.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    let opening = (encoding == Encoding::Utf8).then(|| sample[..whole_lines].to_vec());
    let utf16 = matches!(encoding, Encoding::Utf16 { .. }).then(|| encoding.codec());
    let source = DecodeReaderBytesBuilder::new()
        .encoding(utf16)
        .bom_sniffing(false)
        .build(Cursor::new(sample).chain(file));
    Ok((BufReader::with_capacity(64 * 1024, source), opening))
}
