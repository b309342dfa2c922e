//! Lines, in bounded memory. `read_line` would keep all of a line that never ends.

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

/// The longest line that is read whole.
pub(crate) const LINE_LIMIT: usize = 16 * 1024 * 1024;

/// How much is kept from each end of a longer line: enough to hold a message's id.
pub(crate) const ENDS: usize = 256;

/// The bytes that should hold one message: a line of stdout, an HTTP body, or an event's data.
#[derive(Default)]
pub struct Line {
    /// They need not be UTF-8.
    pub bytes: Vec<u8>,
    /// If so, `bytes` has only the two ends.
    pub too_long: bool,
}

impl Line {
    /// Adds to its end.
    pub fn push(&mut self, more: &[u8]) {
        self.too_long |= self.bytes.len() + more.len() > LINE_LIMIT;
        self.bytes.extend_from_slice(more);
        if self.too_long && self.bytes.len() > 2 * ENDS {
            self.bytes.drain(ENDS..self.bytes.len() - ENDS);
            self.bytes.shrink_to_fit();
        }
    }
}

/// The lines of a stream of bytes.
pub struct Lines<R> {
    reader: BufReader<R>,
    // The line so far lives here and not in `next`, so that `next` can be dropped at any await.
    line: Line,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(64 * 1024, reader), line: Line::default() }
    }

    /// The next line, or `None` once the stream has ended or failed.
    pub async fn next(&mut self) -> Option<Line> {
        // A flood of short lines never has to wait for input, and must not starve other tasks.
        tokio::task::coop::consume_budget().await;
        loop {
            let chunk = self.reader.fill_buf().await.ok()?;
            if chunk.is_empty() && self.line.bytes.is_empty() {
                return None;
            }
            let newline = chunk.iter().position(|&byte| byte == b'\n');
            let ended = newline.is_some() || chunk.is_empty();
            let length = newline.unwrap_or(chunk.len());
            self.line.push(&chunk[..length]);
            self.reader.consume(length + usize::from(newline.is_some()));
            if ended {
                return Some(std::mem::take(&mut self.line));
            }
        }
    }
}
