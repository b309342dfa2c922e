//! An event stream whose messages have been through `wire`.

use std::future::ready;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use models::sse;
use reqwest::Response;
use rmcp::model::{RequestId, ServerJsonRpcMessage};
use sse_stream::Sse;
use wire::{Line, Read};

/// The shortest pause before a stream is opened again, whatever its `retry` says.
const RETRY_FLOOR_MS: u64 = 500;

/// Data that holds no message is handed on only if it is too short to cost anything.
const NOISE_LIMIT: usize = 1024;

pub(crate) type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

/// The events of `response`, which is the stream of one `request` or else the common one.
/// An event that the end of the stream cuts off does not count.
pub(crate) fn read(
    response: Response,
    request: Option<RequestId>,
    messages_in: impl Fn(&Line, Option<&RequestId>) -> Read + Send + 'static,
) -> Events {
    let chunks = response.bytes_stream().scan(sse::Events::new(Line::push), |events, chunk| {
        ready(chunk.ok().map(|chunk| stream::iter(events.feed(&chunk))))
    });
    let events = chunks.flatten().flat_map(move |event| {
        let is_message = matches!(event.name.as_deref(), None | Some("message"));
        let read = is_message.then(|| messages_in(&event.data, request.as_ref()));
        stream::iter(checked(event, read, request.is_none()))
    });
    // A flood of events never has to wait for input, and must not starve other tasks.
    events.then(|event| tokio::task::coop::cooperative(ready(Ok(event)))).boxed()
}

pub(crate) fn holding(message: &ServerJsonRpcMessage) -> Sse {
    Sse { data: serde_json::to_string(message).ok(), ..Sse::default() }
}

fn checked(event: sse::Event<Line>, read: Option<Read>, is_common: bool) -> Vec<Sse> {
    let sse::Event { name, id, retry, data } = event;
    let retry = retry.map(|asked| asked.max(RETRY_FLOOR_MS));
    let event = Sse { event: name, id, retry, data: None };
    let is_handed_on = match read {
        Some(read) if !read.messages.is_empty() && !read.is_clean => {
            return [event].into_iter().chain(read.messages.iter().map(holding)).collect();
        }
        Some(read) if !read.messages.is_empty() => true,
        // While it is greeting, `rmcp` takes any data on a request's stream for the reply.
        Some(_) => is_common && !data.too_long && data.bytes.len() <= NOISE_LIMIT,
        None => is_common && !data.too_long,
    };
    vec![Sse { data: String::from_utf8(data.bytes).ok().filter(|_| is_handed_on), ..event }]
}
