//! Endless output in bounded memory.
//!
//! `yes` writes gigabytes a second. We cannot keep it all, and we cannot stop reading either: the
//! command would block, and we would never see its last line, which is often the error. So we keep
//! both ends and count the middle.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

pub(crate) struct Capture {
    keep_bytes: usize,
    start: Vec<u8>,
    end: VecDeque<u8>,
    total_bytes: u64,
}

impl Capture {
    pub(crate) fn new(keep_bytes: usize) -> Self {
        Self { keep_bytes, start: Vec::new(), end: VecDeque::new(), total_bytes: 0 }
    }

    /// Reads until the pipe closes. Cancelling loses nothing.
    pub(crate) async fn read_all(&mut self, pipe: &mut (impl AsyncRead + Unpin)) {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer).await {
            self.push(&buffer[..count]);
            // A flood is always ready to be read. Give the timeout and Ctrl-C their turn.
            tokio::task::yield_now().await;
        }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        let room = self.keep_bytes - self.start.len();
        self.start.extend(&bytes[..room.min(bytes.len())]);
        self.end.extend(&bytes[bytes.len().saturating_sub(self.keep_bytes)..]);
        self.end.drain(..self.end.len().saturating_sub(self.keep_bytes));
    }

    /// Bytes become text only now. Decoding each read would break any character that fell across
    /// two of them. The inner edges may hold half a character, but clipping cuts those off.
    pub(crate) fn into_text(mut self) -> String {
        disk::show_output(
            &self.start,
            self.end.make_contiguous(),
            self.total_bytes,
            self.keep_bytes,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_is_broken_wherever_the_reads_and_the_limit_fall() {
        let text = "aé世🦀".repeat(30);
        for keep_bytes in 60..text.len() + 2 {
            for read_bytes in [1, 2, 3, 7, 500] {
                let mut capture = Capture::new(keep_bytes);
                text.as_bytes().chunks(read_bytes).for_each(|read| capture.push(read));
                assert!(capture.start.len() + capture.end.len() <= 2 * keep_bytes);
                assert_eq!(capture.into_text(), disk::clip(&text, keep_bytes));
            }
        }
    }
}
