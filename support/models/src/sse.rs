//! Cuts bytes into server-sent events, from a model or from an MCP server.
//!
//! The crates for this fail on lines that the standard says to skip, or drop an event that is too
//! long or not UTF-8, and the id of its call with it. Here the data stays bytes, and the caller
//! chooses what holds them, and so how many are kept.

use std::mem::take;

/// A longer line is handed on in parts. Of a field other than `data`, only the first part counts.
const PART_BYTES: usize = 64 * 1024;

/// The fields up to a blank line.
#[derive(Default)]
pub struct Event<D> {
    /// Its `event` field.
    pub name: Option<String>,
    /// Where to go on from, if the stream breaks.
    pub id: Option<String>,
    /// How many milliseconds to wait before that.
    pub retry: Option<u64>,
    /// Its `data` lines, joined.
    pub data: D,
}

/// A stream that is being read.
pub struct Events<D> {
    push: fn(&mut D, &[u8]),
    event: Event<D>,
    data_bytes: usize,
    /// The line so far, as bytes: a chunk may end in the middle of a character.
    line: Vec<u8>,
    /// How much of that line has been handed on already.
    handed_on: usize,
    after_cr: bool,
}

impl<D: Default> Events<D> {
    /// `push` adds to an event's data.
    pub fn new(push: fn(&mut D, &[u8])) -> Self {
        let (event, data_bytes, line, handed_on, after_cr) = Default::default();
        Self { push, event, data_bytes, line, handed_on, after_cr }
    }

    /// Takes the next bytes, and gives each event that they end. A line ends in CR, LF or both.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Event<D>> {
        let mut events = Vec::new();
        for piece in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            let ends_crlf = self.after_cr && piece == b"\n";
            self.after_cr = piece.ends_with(b"\r");
            match piece.split_last() {
                _ if ends_crlf => {}
                Some((b'\r' | b'\n', [])) if self.line.is_empty() => events.extend(self.end()),
                Some((b'\r' | b'\n', rest)) => {
                    self.line.extend_from_slice(rest);
                    self.read_field();
                    self.handed_on = 0;
                }
                _ => self.line.extend_from_slice(piece),
            }
        }
        if self.line.len() > PART_BYTES {
            let length = self.line.len();
            self.line = if self.read_field() { b"data: ".into() } else { b":".into() };
            self.handed_on += length;
        }
        events
    }

    /// The size of the unfinished event's data, or of its last line if that is greater.
    pub(crate) fn held(&self) -> usize {
        self.data_bytes.max(self.handed_on) + self.line.len()
    }

    /// Empties the line into the event, and says whether it was data.
    fn read_field(&mut self) -> bool {
        let line = take(&mut self.line);
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let mut parts = line.splitn(2, |&byte| byte == b':');
        let (name, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let text = || Some(String::from_utf8_lossy(value).into_owned()).filter(|it| !it.is_empty());
        match name {
            b"event" => self.event.name = text(),
            b"id" => self.event.id = text(),
            b"retry" => self.event.retry = text().and_then(|text| text.trim().parse().ok()),
            b"data" => {
                if self.data_bytes > 0 && self.handed_on == 0 {
                    (self.push)(&mut self.event.data, b"\n");
                    self.data_bytes += 1;
                }
                (self.push)(&mut self.event.data, value);
                self.data_bytes += value.len();
            }
            _ => {} // A comment.
        }
        name == b"data"
    }

    fn end(&mut self) -> Option<Event<D>> {
        let (event, has_data) = (take(&mut self.event), take(&mut self.data_bytes) > 0);
        (has_data || event.name.is_some() || event.id.is_some() || event.retry.is_some())
            .then_some(event)
    }
}
