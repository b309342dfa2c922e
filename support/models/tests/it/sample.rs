//! The tools, messages and replies that the tests are made of.

use base64::Engine;
use models::{
    Content, Message, Output, Reply, Request, Script, ScriptedVendor, Status, ToolCall, ToolSpec,
    Vendor,
};
use serde_json::{Value, json};

pub(crate) fn tool(name: &str) -> ToolSpec {
    ToolSpec {
        name: name.into(),
        description: "Reads a file.".into(),
        input_schema: json!({ "type": "object", "properties": { "path": { "type": "string" } } }),
    }
}

pub(crate) fn call(id: &str) -> ToolCall {
    ToolCall { id: id.into(), name: "read_file".into(), arguments: json!({ "path": "a.txt" }) }
}

pub(crate) fn user(text: &str) -> Message {
    Message::User(text.into())
}

pub(crate) fn asks(calls: &[ToolCall]) -> Message {
    Message::Assistant(Reply::new("", calls.to_vec()))
}

pub(crate) fn request<'a>(messages: &'a [Message], tools: &'a [ToolSpec]) -> Request<'a> {
    Request { system: "Be brief.", messages, tools }
}

/// A question, one call, and `content` as its result.
pub(crate) fn one_round(content: Vec<Content>) -> Vec<Message> {
    let result = call("a").answer(Output { status: Status::Ok, content });
    vec![user("Go."), asks(&[call("a")]), Message::Results(vec![result])]
}

/// Adds `reply` to the history, with a result for each of its calls.
pub(crate) fn answer(history: &mut Vec<Message>, reply: Reply) {
    let results: Vec<_> = reply.calls.iter().map(|call| call.answer(Output::ok("done"))).collect();
    history.push(Message::Assistant(reply));
    history.extend((!results.is_empty()).then_some(Message::Results(results)));
}

/// The body for `vendor`, once that vendor has accepted it.
pub(crate) fn accepted(vendor: Vendor, history: &[Message]) -> Value {
    let body = vendor.encode(request(history, &[tool("read_file")]));
    vendor.check(&body).unwrap_or_else(|error| panic!("{vendor}: {error:#}"));
    body
}

/// What `vendor` streams for the first turn of `script`.
pub(crate) fn stream(vendor: Vendor, script: Script) -> String {
    ScriptedVendor::new(vendor, script).stream(&accepted(vendor, &[user("Go.")])).unwrap()
}

pub(crate) fn events(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// The header of a PNG file, which is all that is read, padded to `bytes`.
pub(crate) fn png(width: u32, height: u32, bytes: usize) -> String {
    let mut file = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec();
    file.extend(width.to_be_bytes());
    file.extend(height.to_be_bytes());
    file.resize(bytes, 0);
    base64::engine::general_purpose::STANDARD.encode(file)
}

pub(crate) fn image(width: u32) -> Content {
    Content::image("image/png", png(width, 1, 33)).unwrap()
}
