//! Cuts bytes into server-sent events. Only their `data` matters: every format repeats the
//! event's name inside it.
//!
//! The crates for this either fail on lines that the standard says to skip, or bring a procedural
//! macro, which the first chapter's build would have to wait for.

#[derive(Default)]
pub(crate) struct Events {
    /// The line so far, as bytes: a chunk may end in the middle of a character.
    line: Vec<u8>,
    after_cr: bool,
    /// The `data` lines of the event so far.
    data: Vec<u8>,
}

impl Events {
    /// Takes the next bytes, and gives the data of each event that they end.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for piece in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            let ends_crlf = self.after_cr && piece == b"\n";
            self.after_cr = piece.ends_with(b"\r");
            match piece.split_last() {
                _ if ends_crlf => {}
                Some((b'\r' | b'\n', rest)) => {
                    self.line.extend_from_slice(rest);
                    events.extend(self.end_line());
                }
                _ => self.line.extend_from_slice(piece),
            }
        }
        events
    }

    /// How many bytes are waiting for their event to end.
    pub(crate) fn held(&self) -> usize {
        self.line.len() + self.data.len()
    }

    fn end_line(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.line);
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data);
            self.data.push(b'\n');
        }
        line.is_empty().then(|| String::from_utf8_lossy(&std::mem::take(&mut self.data)).into())
    }
}
