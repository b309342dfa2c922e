//! Turns the bytes of a reply into one JSON body, whether they are server-sent events or, from a
//! server that does not stream, that body already.

use serde_json::Value;

use crate::adapters::Adapter;
use crate::failure::Failure;
use crate::json::list;
use crate::rejection::Rejection;
use crate::{Listener, Progress};

/// For all the events of one reply. Each token costs some 300 bytes of wrapping, so this is room
/// for 200,000 of them.
pub(crate) const MAX_STREAM_BYTES: usize = 64 * 1024 * 1024;
/// For one event, or a reply that is not streamed: what has to be held and parsed at once.
pub(crate) const MAX_EVENT_BYTES: usize = 8 * 1024 * 1024;
/// Enough of a body to show what it was.
const SAMPLE_BYTES: usize = 2048;

pub(crate) struct Reader<'a> {
    adapter: &'static Adapter,
    listener: &'a Listener,
    received: usize,
    sample: Vec<u8>,
    /// Known from the first byte. The content type is wrong too often.
    is_stream: Option<bool>,
    /// The line so far, as bytes: a chunk may end in the middle of a character.
    line: Vec<u8>,
    after_cr: bool,
    /// The `data` lines of the event so far.
    data: Vec<u8>,
    body: Value,
    events: usize,
    spoken: bool,
    complete: bool,
    closed: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(adapter: &'static Adapter, listener: &'a Listener) -> Self {
        Self {
            adapter,
            listener,
            received: 0,
            sample: Vec::new(),
            is_stream: None,
            line: Vec::new(),
            after_cr: false,
            data: Vec::new(),
            body: Value::Null,
            events: 0,
            spoken: false,
            complete: false,
            closed: false,
        }
    }

    /// Whether the listener has been given any text.
    pub(crate) fn has_spoken(&self) -> bool {
        self.spoken
    }

    /// Whether the vendor has said why the model stopped.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether the vendor has said that nothing more will come.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(crate) fn feed(&mut self, mut bytes: &[u8]) -> Result<(), Failure> {
        self.received += bytes.len();
        if self.received > MAX_STREAM_BYTES {
            return Err(Failure::TooLarge(MAX_STREAM_BYTES));
        }
        if self.is_stream.is_none() {
            let is_padding =
                |byte: &u8| byte.is_ascii_whitespace() || "\u{feff}".as_bytes().contains(byte);
            bytes = &bytes[bytes.iter().take_while(|byte| is_padding(byte)).count()..];
            self.is_stream = bytes.first().map(|first| !b"{[".contains(first));
        }
        self.sample.extend(bytes.iter().take(SAMPLE_BYTES - self.sample.len()));
        if self.is_stream != Some(true) {
            return self.hold(bytes);
        }
        for piece in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            let ends_crlf = self.after_cr && piece == b"\n";
            self.after_cr = piece.ends_with(b"\r");
            match piece.split_last() {
                _ if ends_crlf || self.closed => {}
                Some((b'\r' | b'\n', rest)) => {
                    self.hold(rest)?;
                    self.end_line()?;
                }
                _ => self.hold(piece)?,
            }
        }
        Ok(())
    }

    /// The whole reply, if all of it came.
    pub(crate) fn finish(&mut self) -> Result<Value, Failure> {
        if self.is_stream == Some(false) {
            match serde_json::from_slice(&self.line) {
                // Gemini's other way to stream is one JSON array of the same events.
                Ok(events @ Value::Array(_)) => {
                    list(&events).iter().try_for_each(|e| self.absorb(e))?
                }
                Ok(body) => (self.body, self.complete) = (body, true),
                Err(error) if error.is_eof() => return Err(Failure::CutOff),
                Err(_) => return Err(self.unreadable()),
            }
        } else {
            // The last event may lack its blank line. If it lacks more than that, it is cut off.
            match self.end_line().and_then(|()| self.end_line()) {
                Err(Failure::Unreadable(_)) => return Err(Failure::CutOff),
                other => other?,
            }
        }
        if let Some(rejection) = Rejection::within(&self.body) {
            return Err(Failure::Rejected(rejection));
        }
        let looks_like_events =
            [&b"data:"[..], b"event:", b":"].iter().any(|s| self.sample.starts_with(s));
        match self.complete {
            true => Ok(self.body.take()),
            false if self.events > 0 || self.sample.is_empty() || looks_like_events => {
                Err(Failure::CutOff)
            }
            false => Err(self.unreadable()),
        }
    }

    fn hold(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        if self.data.len() + self.line.len() + bytes.len() > MAX_EVENT_BYTES {
            return Err(Failure::TooLarge(MAX_EVENT_BYTES));
        }
        self.line.extend_from_slice(bytes);
        Ok(())
    }

    /// Only `data` lines matter: every format repeats the event's name inside them.
    fn end_line(&mut self) -> Result<(), Failure> {
        let line = std::mem::take(&mut self.line);
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data);
            self.data.push(b'\n');
        }
        if !line.is_empty() {
            return Ok(());
        }
        let data = std::mem::take(&mut self.data);
        match String::from_utf8_lossy(&data).trim() {
            "" => {}
            "[DONE]" => self.closed = true,
            // An event that we cannot read may be a piece of a call, so it is never just skipped.
            text => self.absorb(
                &serde_json::from_str(text).map_err(|_| Failure::Unreadable(text.into()))?,
            )?,
        }
        Ok(())
    }

    fn absorb(&mut self, event: &Value) -> Result<(), Failure> {
        if let Some(rejection) = Rejection::within(event) {
            return Err(Failure::Rejected(rejection));
        }
        self.events += 1;
        let absorbed = (self.adapter.absorb)(&mut self.body, event);
        for text in absorbed.text.into_iter().filter(|text| !text.is_empty()) {
            self.spoken = true;
            (self.listener)(Progress::Text(text));
        }
        self.complete |= absorbed.complete;
        Ok(())
    }

    fn unreadable(&self) -> Failure {
        Failure::Unreadable(String::from_utf8_lossy(&self.sample).into())
    }
}
