//! An event stream whose messages have been through `wire`. Its lines are `wire`'s too: an SSE
//! parser fails or drops an event that is too long or not UTF-8, and the id of its call is then lost.

use std::io::{self, Cursor};

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use reqwest::Response;
use rmcp::model::{RequestId, ServerJsonRpcMessage};
use sse_stream::Sse;
use tokio::io::AsyncRead;
use tokio_util::io::StreamReader;
use wire::{Line, Lines};

use crate::Exchange;

/// The shortest pause before a stream is opened again, whatever its `retry` says.
const RETRY_FLOOR_MS: u64 = 500;

/// Data that holds no message is handed on only if it is too short to cost anything.
const NOISE_LIMIT: usize = 1024;

pub(crate) type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

/// The events of `response`, which is the stream of one `request` or else the common one.
pub(crate) fn read(exchange: Exchange, response: Response, request: Option<RequestId>) -> Events {
    let events = stream::unfold(lines(response), |mut lines| async {
        Some((next_event(&mut lines).await?, lines))
    });
    let events = events.map(move |(event, data)| checked(&exchange, event, data, request.as_ref()));
    events.flat_map(stream::iter).map(Ok).boxed()
}

pub(crate) fn holding(message: &ServerJsonRpcMessage) -> Sse {
    Sse { data: serde_json::to_string(message).ok(), ..Sse::default() }
}

fn checked(exchange: &Exchange, event: Sse, data: Line, request: Option<&RequestId>) -> Vec<Sse> {
    let read = matches!(event.event.as_deref(), None | Some("message"));
    let read = read.then(|| exchange.read(&data, request));
    let is_handed_on = match read {
        Some(read) if !read.messages.is_empty() && !read.is_clean => {
            return [event].into_iter().chain(read.messages.iter().map(holding)).collect();
        }
        Some(read) if !read.messages.is_empty() => true,
        // While it is greeting, `rmcp` takes any data on a request's stream for the reply.
        Some(_) => request.is_none() && !data.too_long && data.bytes.len() <= NOISE_LIMIT,
        None => request.is_none() && !data.too_long,
    };
    vec![Sse { data: String::from_utf8(data.bytes).ok().filter(|_| is_handed_on), ..event }]
}

/// The fields up to a blank line. An event that the end of the stream cuts off does not count.
async fn next_event(lines: &mut Lines<impl AsyncRead + Unpin>) -> Option<(Sse, Line)> {
    let (mut event, mut data) = (Sse::default(), Line::default());
    loop {
        let line = lines.next().await?;
        if line.bytes.is_empty() {
            return Some((event, data));
        }
        let bytes = line.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line.bytes);
        let mut parts = bytes.splitn(2, |&byte| byte == b':');
        let (name, value) = (parts.next()?, parts.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let text = || Some(String::from_utf8_lossy(value).into_owned()).filter(|it| !it.is_empty());
        match name {
            b"event" => event.event = text(),
            b"id" => event.id = text(),
            b"retry" => {
                let asked = text().and_then(|text| text.trim().parse::<u64>().ok());
                event.retry = asked.map(|asked| asked.max(RETRY_FLOOR_MS));
            }
            b"data" => {
                if !data.bytes.is_empty() {
                    data.push(b"\n");
                }
                data.push(value);
                data.too_long |= line.too_long;
            }
            _ => {} // A comment.
        }
    }
}

/// A line of an event stream may end in CR, LF or both.
fn lines(response: Response) -> Lines<impl AsyncRead + Unpin + Send> {
    let mut last = 0;
    let chunks = response.bytes_stream().map_err(io::Error::other).map_ok(move |chunk| {
        let mut chunk = Vec::from(chunk);
        chunk.retain_mut(|byte| {
            let is_second_half = std::mem::replace(&mut last, *byte) == b'\r' && *byte == b'\n';
            if *byte == b'\r' {
                *byte = b'\n';
            }
            !is_second_half
        });
        Cursor::new(chunk)
    });
    Lines::new(StreamReader::new(chunks.boxed()))
}
