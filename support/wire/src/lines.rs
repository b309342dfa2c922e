//! Lines, in bounded memory. `read_line` would keep all of a line that never ends.

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

/// The longest line that is read whole.
pub(crate) const LINE_LIMIT: usize = 16 * 1024 * 1024;

/// How much is kept from each end of a longer line: enough to hold a message's id.
pub(crate) const ENDS: usize = 256;

pub(crate) struct Line {
    pub(crate) bytes: Vec<u8>,
    /// If so, `bytes` has only the two ends.
    pub(crate) too_long: bool,
}

pub(crate) struct Lines<R> {
    reader: BufReader<R>,
    // The line so far lives here and not in `next`, so that `next` can be dropped at any await.
    bytes: Vec<u8>,
    too_long: bool,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(64 * 1024, reader),
            bytes: Vec::new(),
            too_long: false,
        }
    }

    pub(crate) async fn next(&mut self) -> Option<Line> {
        loop {
            let chunk = self.reader.fill_buf().await.ok()?;
            if chunk.is_empty() && self.bytes.is_empty() {
                return None;
            }
            let newline = chunk.iter().position(|&byte| byte == b'\n');
            let ended = newline.is_some() || chunk.is_empty();
            let length = newline.unwrap_or(chunk.len());
            self.too_long |= self.bytes.len() + length > LINE_LIMIT;
            self.bytes.extend_from_slice(&chunk[..length]);
            self.reader.consume(length + usize::from(newline.is_some()));

            if self.too_long {
                self.bytes.drain(ENDS..self.bytes.len() - ENDS);
                self.bytes.shrink_to_fit();
            }
            if ended {
                let too_long = std::mem::take(&mut self.too_long);
                return Some(Line { bytes: std::mem::take(&mut self.bytes), too_long });
            }
        }
    }
}
