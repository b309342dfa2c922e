//! Anthropic Messages. A turn is a list of typed blocks, and results go back in a user message.

use serde_json::{Value, json};

use super::{Absorbed, Adapter, Decoded, Key, Stop, note_reason};
use crate::json::{append, arguments, count, growing, list, object, string};
use crate::oddities::Ending;
use crate::{Content, Message, Output, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "anthropic",
    about: "Anthropic Messages",
    default_model: "claude-sonnet-5-6",
    base_url: "https://api.anthropic.com",
    base_url_variable: "ANTHROPIC_BASE_URL",
    path: "/v1/messages",
    keys: &[
        Key { variable: "ANTHROPIC_API_KEY", header: "x-api-key", prefix: "" },
        Key::bearer("ANTHROPIC_AUTH_TOKEN"),
    ],
    headers: &[("anthropic-version", "2026-10-21")],
    // Anthropic states no limit. The model's context runs out first.
    max_tools: usize::MAX,
    image_types: &["image/png", "image/jpeg", "image/webp", "image/gif"],
    binds_thinking: true,
    optional_fields: &["cache_control"],
    calls_at: "",
    is_call: |block| block["type"] == "tool_use",
    encode,
    decode,
    absorb,
};

/// This format alone demands a limit on the reply. Thinking counts against it. A model that
/// takes less says so, and `concessions.rs` lowers it.
const MAX_TOKENS: u32 = 32_000;

fn encode(model: &str, request: Request<'_>) -> Value {
    let mut body = json!({ "model": model, "max_tokens": MAX_TOKENS, "stream": true });
    // The others cache unasked. Here it means: cache all of this, for the next request to start from.
    body["cache_control"] = json!({ "type": "ephemeral" });
    if !request.system.is_empty() {
        body["system"] = request.system.into();
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(encode_tool).collect();
    }
    body["messages"] = request.messages.iter().map(encode_message).collect();
    body
}

fn encode_tool(tool: &ToolSpec) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.input_schema })
}

fn encode_message(message: &Message) -> Value {
    match message {
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::Assistant(reply) => json!({ "role": "assistant", "content": encode_reply(reply) }),
        Message::Results(results) => json!({ "role": "user", "content": encode_results(results) }),
    }
}

fn encode_reply(reply: &Reply) -> Vec<Value> {
    let mut calls = reply.calls.iter().map(encode_call);
    let mut blocks = match reply.original_turn() {
        // Thinking blocks go back untouched, each in its old place among the others.
        Some(turn) => list(turn)
            .iter()
            .filter_map(|block| match string(&block["type"]) {
                "tool_use" => calls.next(),
                _ => Some(block.clone()),
            })
            .collect(),
        None => vec![json!({ "type": "text", "text": reply.text })],
    };
    // The API may send a blank text block, but it will not take one.
    blocks.retain(|block| block["type"] != "text" || !string(&block["text"]).trim().is_empty());
    blocks.extend(calls);
    blocks
}

fn encode_call(call: &ToolCall) -> Value {
    json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments })
}

/// A failed result may hold only text, so its images follow the results.
fn encode_results(results: &[ToolResult]) -> Vec<Value> {
    let (mut blocks, mut after) = (Vec::new(), Vec::new());
    for result in results {
        let ToolResult { call_id, output } = result;
        let is_image = |content: &&Content| matches!(content, Content::Image { .. });
        let images: Vec<_> = output.content.iter().filter(is_image).collect();
        if images.is_empty() || !output.is_error() {
            blocks.push(encode_result(result));
            continue;
        }
        let output = Output::new(output.status, output.text());
        blocks.push(encode_result(&ToolResult { call_id: call_id.clone(), output }));
        let caption = format!("Images from the result of call {call_id}:");
        after.push(json!({ "type": "text", "text": caption }));
        after.extend(images.into_iter().map(encode_content));
    }
    blocks.extend(after);
    blocks
}

fn encode_result(result: &ToolResult) -> Value {
    let content: Vec<_> = result.output.content.iter().map(encode_content).collect();
    json!({
        "type": "tool_result",
        "tool_use_id": result.call_id,
        "content": content,
        "is_error": result.output.is_error(),
    })
}

fn encode_content(content: &Content) -> Value {
    match content {
        Content::Text { text } => json!({ "type": "text", "text": text }),
        Content::Image { mime_type, data } => json!({
            "type": "image",
            "source": { "type": "base64", "media_type": mime_type, "data": data },
        }),
    }
}

fn decode(body: &Value) -> Decoded {
    let turn = &body["content"];
    let blocks = |kind| list(turn).iter().filter(move |block| block["type"] == kind);
    Decoded {
        text: blocks("text").map(|block| string(&block["text"])).collect(),
        calls: blocks("tool_use").map(decode_call).collect(),
        turn: turn.clone(),
        stop: match Stop::of(&body["stop_reason"]) {
            Stop { ending: Ending::Refused, .. } => {
                Stop::refused(string(&body["stop_details"]["explanation"]))
            }
            stop => stop,
        },
        usage: decode_usage(&body["usage"]),
    }
}

fn decode_call(block: &Value) -> ToolCall {
    ToolCall {
        id: string(&block["id"]).into(),
        name: string(&block["name"]).into(),
        arguments: arguments(&block["input"]),
    }
}

/// Here alone, `input_tokens` leaves out what went into the cache or came from it.
fn decode_usage(usage: &Value) -> Option<Usage> {
    let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    usage["input_tokens"].is_u64().then(|| Usage {
        input: count(usage, &input),
        output: count(usage, &["output_tokens"]),
        cached: count(usage, &["cache_read_input_tokens"]),
    })
}

/// Blocks are opened, and then filled by deltas. Arguments arrive as pieces of JSON text.
fn absorb<'e>(body: &mut Value, event: &'e Value) -> Absorbed<'e> {
    let mut absorbed = Absorbed::default();
    let delta = &event["delta"];
    match string(&event["type"]) {
        "message_start" => {
            *body = object(&event["message"]);
            body["content"] = json!([]);
        }
        "content_block_start" => {
            let mut block = object(&event["content_block"]);
            block["index"] = event["index"].clone();
            growing(&mut body["content"]).push(block);
            absorbed.text.extend(event["content_block"]["text"].as_str());
        }
        "content_block_delta" => {
            let Some(block) = block_at(body, &event["index"]) else { return absorbed };
            let (field, piece) = match string(&delta["type"]) {
                "text_delta" => ("text", &delta["text"]),
                "input_json_delta" => ("input", &delta["partial_json"]),
                "thinking_delta" => ("thinking", &delta["thinking"]),
                "signature_delta" => ("signature", &delta["signature"]),
                _ => return absorbed,
            };
            if !string(piece).is_empty() {
                append(&mut block[field], string(piece));
            }
            absorbed.text.extend(delta["text"].as_str());
        }
        "message_delta" => {
            absorbed.complete = note_reason(&mut body["stop_reason"], &delta["stop_reason"]);
            for (field, value) in delta.as_object().into_iter().flatten() {
                if field != "stop_reason" {
                    body[field] = value.clone();
                }
            }
            // The counts are totals so far. One that is null or 0 has not changed.
            for (field, total) in event["usage"].as_object().into_iter().flatten() {
                if total.as_u64() > Some(0) {
                    body["usage"] = object(&body["usage"]);
                    body["usage"][field] = total.clone();
                }
            }
            if absorbed.complete {
                growing(&mut body["content"]).iter_mut().for_each(close_block);
            }
        }
        _ => {}
    }
    absorbed
}

/// The latest block with this index: gateways skip numbers, and use them again.
fn block_at<'b>(body: &'b mut Value, index: &Value) -> Option<&'b mut Value> {
    let blocks = growing(&mut body["content"]);
    let last = blocks.len().checked_sub(1)?;
    let position = blocks.iter().rposition(|block| block["index"] == *index).unwrap_or(last);
    Some(&mut blocks[position]).filter(|block| block.is_object())
}

fn close_block(block: &mut Value) {
    let Value::Object(block) = block else { return };
    block.shift_remove("index");
    if let Some(input) = block.get_mut("input")
        && let parsed @ Value::Object(_) = arguments(input)
    {
        *input = parsed;
    }
}
