//! Anthropic Messages. A turn is a list of typed blocks, and results go back in a user message.

use serde_json::{Value, json};

use super::{Absorbed, Adapter, Decoded, Key, Stop};
use crate::json::{append, arguments, growing, list, object, string};
use crate::{Content, Message, Reply, Request, ToolCall, ToolResult, ToolSpec};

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
    encode,
    decode,
    absorb,
};

/// This format alone demands a limit on the reply. Thinking counts against it.
const MAX_TOKENS: u32 = 32_000;

fn encode(model: &str, request: Request<'_>) -> Value {
    let mut body = json!({ "model": model, "max_tokens": MAX_TOKENS, "stream": true });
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
        Message::Results(results) => {
            let blocks: Vec<_> = results.iter().map(encode_result).collect();
            json!({ "role": "user", "content": blocks })
        }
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
        stop: match string(&body["stop_reason"]) {
            "max_tokens" => Stop::OutOfTokens,
            "model_context_window_exceeded" => Stop::OutOfContext,
            "refusal" => Stop::Refused(string(&body["stop_details"]["explanation"]).into()),
            reason @ ("pause_turn" | "schema_enforcement_failed") => Stop::Broken(reason.into()),
            _ => Stop::Finished,
        },
    }
}

fn decode_call(block: &Value) -> ToolCall {
    ToolCall {
        id: string(&block["id"]).into(),
        name: string(&block["name"]).into(),
        arguments: arguments(&block["input"]),
    }
}

/// Blocks are opened, filled by deltas, and closed. Arguments arrive as pieces of JSON text.
fn absorb<'e>(body: &mut Value, event: &'e Value) -> Absorbed<'e> {
    let mut absorbed = Absorbed::default();
    let delta = &event["delta"];
    match string(&event["type"]) {
        "message_start" => {
            *body = object(&event["message"]);
            body["content"] = json!([]);
        }
        "content_block_start" => {
            growing(&mut body["content"]).push(object(&event["content_block"]));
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
        "content_block_stop" => {
            if let Some(input) = block_at(body, &event["index"]).and_then(|b| b.get_mut("input")) {
                *input = arguments(input);
            }
        }
        "message_delta" => {
            for (field, value) in delta.as_object().into_iter().flatten() {
                body[field] = value.clone();
            }
            if let Some(usage) = event["usage"].as_object() {
                let mut total = object(&body["usage"]);
                usage.iter().for_each(|(field, count)| total[field] = count.clone());
                body["usage"] = total;
            }
            absorbed.complete = delta["stop_reason"].is_string();
        }
        _ => {}
    }
    absorbed
}

fn block_at<'b>(body: &'b mut Value, index: &Value) -> Option<&'b mut Value> {
    let blocks = growing(&mut body["content"]);
    let last = blocks.len().checked_sub(1)?;
    let index = index.as_u64().map_or(last, |index| last.min(index as usize));
    Some(&mut blocks[index]).filter(|block| block.is_object())
}
