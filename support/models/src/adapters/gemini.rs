//! Gemini generateContent. A turn is a list of parts, the assistant is called `model`, and a
//! result names its function.

use serde_json::{Value, json};

use super::{Absorbed, Adapter, Decoded, Key, Stop, note_reason};
use crate::json::{append, arguments, count, growing, list, string};
use crate::{Content, Message, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "gemini",
    about: "Gemini generateContent",
    default_model: "gemini-flash-latest",
    base_url: "https://generativelanguage.googleapis.com",
    base_url_variable: "GOOGLE_GEMINI_BASE_URL",
    path: "/v1beta/models/{model}:streamGenerateContent?alt=sse",
    keys: &[
        Key { variable: "GOOGLE_API_KEY", header: "x-goog-api-key", prefix: "" },
        Key { variable: "GEMINI_API_KEY", header: "x-goog-api-key", prefix: "" },
    ],
    headers: &[],
    max_tools: 512,
    image_types: &["image/png", "image/jpeg", "image/webp"],
    binds_thinking: false,
    optional_fields: &["store"],
    calls_at: "",
    is_call: |part| part.get("functionCall").is_some(),
    encode,
    decode,
    absorb,
};

/// Gemini refuses an unsigned call. This stands in on the calls that another model made.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

/// The model is named in the URL, not in the body.
fn encode(_model: &str, request: Request<'_>) -> Value {
    // A project may be set to log every request, and ours hold the user's files.
    let mut body = json!({ "store": false });
    if !request.system.is_empty() {
        body["systemInstruction"] = json!({ "parts": [{ "text": request.system }] });
    }
    if !request.tools.is_empty() {
        let declarations: Vec<_> = request.tools.iter().map(encode_tool).collect();
        body["tools"] = json!([{ "functionDeclarations": declarations }]);
    }
    let mut contents = Vec::new();
    for message in request.messages {
        contents.push(encode_message(message, contents.last().unwrap_or(&Value::Null)));
    }
    body["contents"] = contents.into();
    body
}

/// The older `parameters` field takes only a small part of JSON Schema.
fn encode_tool(tool: &ToolSpec) -> Value {
    json!({
        "name": tool.name,
        "description": tool.description,
        "parametersJsonSchema": tool.input_schema,
    })
}

fn encode_message(message: &Message, before: &Value) -> Value {
    match message {
        Message::User(text) => json!({ "role": "user", "parts": [{ "text": text }] }),
        Message::Assistant(reply) => json!({ "role": "model", "parts": encode_reply(reply) }),
        Message::Results(results) => {
            // Calls need not have ids here, so the nth result answers the nth call.
            let mut calls = list(&before["parts"]).iter().filter_map(|p| p.get("functionCall"));
            let parts: Vec<_> = results
                .iter()
                .map(|result| encode_result(result, calls.next().unwrap_or(&Value::Null)))
                .collect();
            json!({ "role": "user", "parts": parts })
        }
    }
}

fn encode_reply(reply: &Reply) -> Vec<Value> {
    // Any part may be signed, so Gemini's own turns go back as they came, if they can.
    if let Some(turn) = reply.original_turn() {
        let mut parts = list(turn).to_vec();
        let calls = parts.iter_mut().filter_map(|part| part.get_mut("functionCall"));
        for (own, call) in calls.zip(&reply.calls) {
            if let Some(args) = own.get_mut("args").filter(|args| !args.is_object()) {
                *args = call.arguments.clone();
            }
            if own.is_object() && string(&own["name"]).is_empty() {
                own["name"] = call.name.as_str().into();
            }
        }
        return parts;
    }
    let text = (!reply.text.is_empty()).then(|| json!({ "text": reply.text }));
    let mut calls: Vec<_> = reply.calls.iter().map(encode_call).collect();
    if let Some(first) = calls.first_mut() {
        first["thoughtSignature"] = NO_SIGNATURE.into();
    }
    text.into_iter().chain(calls).collect()
}

fn encode_call(call: &ToolCall) -> Value {
    json!({ "functionCall": { "id": call.id, "name": call.name, "args": call.arguments } })
}

fn encode_result(result: &ToolResult, call: &Value) -> Value {
    let field = if result.output.is_error() { "error" } else { "output" };
    let mut response = json!({ "name": call["name"], "response": { field: result.output.text() } });
    if let Some(id) = call.get("id") {
        response["id"] = id.clone();
    }
    for content in &result.output.content {
        if let Content::Image { mime_type, data } = content {
            let image = json!({ "inlineData": { "mimeType": mime_type, "data": data } });
            growing(&mut response["parts"]).push(image);
        }
    }
    json!({ "functionResponse": response })
}

fn decode(body: &Value) -> Decoded {
    let candidate = &body["candidates"][0];
    let parts = list(&candidate["content"]["parts"]);
    let blocked = string(&body["promptFeedback"]["blockReason"]);
    Decoded {
        text: parts.iter().filter_map(decode_text).collect(),
        calls: parts.iter().filter_map(|part| part.get("functionCall")).map(decode_call).collect(),
        turn: if candidate.is_null() { Value::Null } else { parts.into() },
        stop: match blocked {
            "" => Stop::of(&candidate["finishReason"]),
            why => Stop::refused(why),
        },
        usage: decode_usage(&body["usageMetadata"]),
    }
}

fn decode_text(part: &Value) -> Option<&str> {
    part["text"].as_str().filter(|_| part["thought"] != true)
}

fn decode_call(call: &Value) -> ToolCall {
    ToolCall {
        id: string(&call["id"]).into(),
        name: string(&call["name"]).into(),
        arguments: arguments(&call["args"]),
    }
}

fn decode_usage(usage: &Value) -> Option<Usage> {
    Some(Usage {
        input: usage["promptTokenCount"].as_u64()?,
        output: count(usage, &["candidatesTokenCount", "thoughtsTokenCount"]),
        cached: count(usage, &["cachedContentTokenCount"]),
    })
}

/// Each chunk looks like a whole reply and holds the next few parts. Calls arrive in one piece.
fn absorb<'e>(body: &mut Value, event: &'e Value) -> Absorbed<'e> {
    if body.is_null() {
        *body = json!({ "candidates": [{ "content": { "role": "model", "parts": [] } }] });
    }
    let new_parts = list(&event["candidates"][0]["content"]["parts"]);
    let parts = growing(&mut body["candidates"][0]["content"]["parts"]);
    // A part that holds more than text, such as a signature, must not be joined to another.
    let is_plain = |part: &Value| {
        part["text"].is_string() && part.as_object().is_some_and(|fields| fields.len() == 1)
    };
    for part in new_parts {
        match parts.last_mut() {
            _ if is_plain(part) && part["text"] == "" => {}
            Some(last) if is_plain(last) && is_plain(part) => {
                append(&mut last["text"], string(&part["text"]));
            }
            _ => parts.push(part.clone()),
        }
    }
    let reason = &event["candidates"][0]["finishReason"];
    let has_stopped = note_reason(&mut body["candidates"][0]["finishReason"], reason);
    for field in ["promptFeedback", "usageMetadata"] {
        if let Some(value) = event.get(field).filter(|value| value.is_object()) {
            body[field] = value.clone();
        }
    }
    Absorbed {
        text: new_parts.iter().filter_map(decode_text).collect(),
        complete: has_stopped || event["promptFeedback"]["blockReason"].is_string(),
    }
}
