//! Turns the bytes of a reply into one JSON body, whether they are server-sent events or, from a
//! server that does not stream, that body already.

use serde_json::Value;

use crate::adapters::Adapter;
use crate::fault::Fault;
use crate::json::{list, parse_event};
use crate::rejection::Rejection;
use crate::sse::Events;
use crate::thinking::Speech;
use crate::{Listener, Progress};

/// For all the events of one reply. Each token costs some 300 bytes of wrapping, so this is room
/// for 200,000 of them.
const MAX_STREAM_BYTES: usize = 64 * 1024 * 1024;
/// For one event, or a reply that is not streamed: what has to be held and parsed at once.
const MAX_EVENT_BYTES: usize = 8 * 1024 * 1024;
/// Enough of a body to show what it was.
const SAMPLE_BYTES: usize = 2048;

pub(crate) struct Reader<'a> {
    adapter: &'static Adapter,
    listener: &'a Listener,
    received: usize,
    sample: Vec<u8>,
    /// Known from the first byte. The content type is wrong too often.
    is_stream: Option<bool>,
    events: Events<Vec<u8>>,
    /// The bytes of a reply that is not a stream.
    whole: Vec<u8>,
    body: Value,
    has_absorbed: bool,
    speech: Speech,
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
            events: Events::new(Vec::extend_from_slice),
            whole: Vec::new(),
            body: Value::Null,
            has_absorbed: false,
            speech: Speech::default(),
            complete: false,
            closed: false,
        }
    }

    /// Whether the listener has been given any text.
    pub(crate) fn has_spoken(&self) -> bool {
        self.speech.has_begun
    }

    /// Whether the vendor has said why the model stopped.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether the vendor has said that nothing more will come.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(crate) fn feed(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        self.received += bytes.len();
        if self.received > MAX_STREAM_BYTES {
            return Err(Fault::TooLarge(MAX_STREAM_BYTES));
        }
        if self.is_stream.is_none() {
            let is_padding =
                |byte: &u8| byte.is_ascii_whitespace() || "\u{feff}".as_bytes().contains(byte);
            bytes = &bytes[bytes.iter().take_while(|byte| is_padding(byte)).count()..];
            self.is_stream = bytes.first().map(|first| !b"{[".contains(first));
        }
        self.sample.extend(bytes.iter().take(SAMPLE_BYTES - self.sample.len()));
        if self.is_stream == Some(true) {
            self.read_events(bytes)?;
        } else {
            self.whole.extend_from_slice(bytes);
        }
        if self.whole.len() + self.events.held() > MAX_EVENT_BYTES {
            return Err(Fault::TooLarge(MAX_EVENT_BYTES));
        }
        Ok(())
    }

    /// The whole reply, if all of it came.
    pub(crate) fn finish(&mut self) -> Result<Value, Fault> {
        if self.is_stream == Some(false) {
            match parse_event(&String::from_utf8_lossy(&self.whole)) {
                // Gemini's other way to stream is one JSON array of the same events.
                Ok(events @ Value::Array(_)) => {
                    list(&events).iter().try_for_each(|e| self.absorb(e))?
                }
                Ok(body) => (self.body, self.complete) = (body, true),
                Err(error) if error.is_eof() => return Err(Fault::CutOff),
                Err(_) => return Err(self.unreadable()),
            }
        } else {
            // The last event may lack its blank line. If it lacks more than that, it is cut off.
            match self.read_events(b"\r\r") {
                Err(Fault::Unreadable(_)) => return Err(Fault::CutOff),
                other => other?,
            }
        }
        if let Some(rejection) = Rejection::within(&self.body) {
            return Err(Fault::Rejected(rejection));
        }
        let looks_like_events =
            [&b"data:"[..], b"event:", b":"].iter().any(|s| self.sample.starts_with(s));
        match self.complete {
            true => Ok(self.body.take()),
            false if self.has_absorbed || self.sample.is_empty() || looks_like_events => {
                Err(Fault::CutOff)
            }
            false => Err(self.unreadable()),
        }
    }

    fn read_events(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        // Only the data matters: every format repeats the event's name inside it.
        for event in self.events.feed(bytes) {
            match String::from_utf8_lossy(&event.data).trim() {
                text if text.is_empty() || self.closed => {}
                "[DONE]" => self.closed = true,
                // An event that we cannot read may be a piece of a call, so it is never skipped.
                text => {
                    self.absorb(&parse_event(text).map_err(|_| Fault::Unreadable(text.into()))?)?
                }
            }
        }
        Ok(())
    }

    fn absorb(&mut self, event: &Value) -> Result<(), Fault> {
        if let Some(rejection) = Rejection::within(event) {
            return Err(Fault::Rejected(rejection));
        }
        self.has_absorbed = true;
        let absorbed = (self.adapter.absorb)(&mut self.body, event);
        for piece in absorbed.text {
            match self.speech.hear(piece) {
                "" => {}
                text => (self.listener)(Progress::Text(text)),
            }
        }
        self.complete |= absorbed.complete;
        Ok(())
    }

    fn unreadable(&self) -> Fault {
        Fault::Unreadable(String::from_utf8_lossy(&self.sample).into())
    }
}
