//! Text that is still arriving, as on a pipe. A line is given as soon as it has ended, so its
//! encoding must be told from what has come so far.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};

use crate::encoding::{ENOUGH_BYTES, Encoding, Text};

/// More than any model takes in one request.
const MAX_LINE_MIB: u64 = 16;

/// The lines of a stream, each with its ending.
pub struct Lines<R> {
    reader: BufReader<R>,
    /// Once the first bytes have come, the encoding that they name, if any.
    known: Option<Option<Encoding>>,
    /// Earlier lines that were not ASCII. One line may be too short to show its code page.
    earlier: Vec<u8>,
}

impl<R: Read> Lines<R> {
    /// Reads nothing until it is asked to.
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::new(reader), known: None, earlier: Vec::new() }
    }

    /// The next line, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Text>> {
        let (mut reader, mut line) =
            ((&mut self.reader).take((MAX_LINE_MIB << 20) + 1), Vec::new());
        reader.read_until(b'\n', &mut line)?;
        let known = match self.known {
            Some(known) => known,
            None => Encoding::known(&[&line, reader.get_ref().buffer()].concat(), None)?,
        };
        self.known = Some(known);
        // In UTF-16, the byte of a newline is only half of one, or half of something else.
        if let Some(utf16) = known.filter(|known| known.is_utf16()) {
            let newline = &utf16.encode("\n")?[utf16.bom.len()..];
            loop {
                reader.by_ref().take(line.len() as u64 % 2).read_to_end(&mut line)?;
                if line.ends_with(newline) || reader.read_until(b'\n', &mut line)? == 0 {
                    break;
                }
            }
        }
        ensure!(reader.limit() > 0, "a line is over the limit of {MAX_LINE_MIB} MiB");

        let encoding = match known {
            Some(known) => known,
            None if line.is_ascii() => Encoding::UTF_8,
            None => {
                let so_far = [&self.earlier[..], &line].concat();
                let guess = Encoding::guess(&so_far);
                if so_far.len() <= ENOUGH_BYTES {
                    self.earlier = so_far;
                }
                guess
            }
        };
        (!line.is_empty()).then(|| encoding.decode(&line)).transpose()
    }
}
