//! OpenAI Chat Completions, which Ollama, llama.cpp and many hosted services also speak.
//! Arguments are JSON inside a string, and each result is a message of its own.

use serde_json::{Value, json};

use super::{Absorbed, Adapter, Decoded, Key, Stop, fragments, note_reason, text_with_error_mark};
use crate::json::{append, arguments, count, growing, list, string};
use crate::oddities::{self, TOOLS_WITHOUT_REASONING};
use crate::{Content, Message, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "openai",
    about: "OpenAI Chat Completions; also Ollama and many others",
    default_model: "gpt-5.4-mini",
    base_url: "https://api.openai.com/v1",
    base_url_variable: "OPENAI_BASE_URL",
    path: "/chat/completions",
    keys: &[Key::bearer("OPENAI_API_KEY")],
    headers: &[],
    max_tools: 128,
    image_types: &["image/png", "image/jpeg", "image/webp", "image/gif"],
    binds_thinking: false,
    optional_fields: &["stream_options", "reasoning_effort"],
    calls_at: "/tool_calls",
    is_call: |_| true,
    encode,
    decode,
    absorb,
};

/// Where other vendors put thinking when they speak this format. Some demand it back.
const THINKING_FIELDS: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_details"];

fn encode(model: &str, request: Request<'_>) -> Value {
    let mut body = json!({ "model": model, "stream": true });
    body["stream_options"] = json!({ "include_usage": true });
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(encode_tool).collect();
        if TOOLS_WITHOUT_REASONING.iter().any(|family| model.starts_with(family)) {
            body["reasoning_effort"] = "none".into();
        }
    }
    let system = (!request.system.is_empty())
        .then(|| json!({ "role": "system", "content": request.system }));
    let messages = request.messages.iter().flat_map(encode_message);
    body["messages"] = system.into_iter().chain(messages).collect();
    body
}

fn encode_tool(tool: &ToolSpec) -> Value {
    json!({
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.input_schema,
        },
    })
}

fn encode_message(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({ "role": "user", "content": text })],
        Message::Assistant(reply) => vec![encode_reply(reply)],
        Message::Results(results) => {
            results.iter().map(encode_result).chain(encode_images(results)).collect()
        }
    }
}

fn encode_reply(reply: &Reply) -> Value {
    let turn = reply.original_turn().unwrap_or(&Value::Null);
    // The model's own words may begin with thinking, which is not in `reply.text`.
    let content = turn["content"].as_str().unwrap_or(&reply.text);
    let mut message = json!({ "role": "assistant", "content": content });
    for field in THINKING_FIELDS.into_iter().filter(|field| !turn[field].is_null()) {
        message[field] = turn[field].clone();
    }
    for (position, call) in reply.calls.iter().enumerate() {
        let mut call = encode_call(call);
        // Gemini signs its calls here.
        if let Some(signature) = turn["tool_calls"][position].get("extra_content") {
            call["extra_content"] = signature.clone();
        }
        growing(&mut message["tool_calls"]).push(call);
    }
    message
}

fn encode_call(call: &ToolCall) -> Value {
    json!({
        "id": call.id,
        "type": "function",
        "function": { "name": call.name, "arguments": call.arguments.to_string() },
    })
}

fn encode_result(result: &ToolResult) -> Value {
    json!({
        "role": "tool",
        "tool_call_id": result.call_id,
        "content": text_with_error_mark(&result.output),
    })
}

/// A tool message holds only text, so images follow in a user message.
fn encode_images(results: &[ToolResult]) -> Option<Value> {
    let mut parts = Vec::new();
    for result in results {
        for content in &result.output.content {
            if let Content::Image { mime_type, data } = content {
                let caption = format!("An image from the result of call {}:", result.call_id);
                let url = format!("data:{mime_type};base64,{data}");
                parts.push(json!({ "type": "text", "text": caption }));
                parts.push(json!({ "type": "image_url", "image_url": { "url": url } }));
            }
        }
    }
    (!parts.is_empty()).then(|| json!({ "role": "user", "content": parts }))
}

fn decode(body: &Value) -> Decoded {
    let choice = &body["choices"][0];
    let turn = &choice["message"];
    let refusal = string(&turn["refusal"]);
    // OpenRouter may say "stop" for a reply that the vendor behind it did not finish.
    let native = Stop::of(&choice["native_finish_reason"]);
    Decoded {
        text: decode_text(&turn["content"]).concat(),
        calls: list(&turn["tool_calls"]).iter().map(decode_call).collect(),
        turn: turn.clone(),
        stop: match Stop::of(&choice["finish_reason"]) {
            _ if !refusal.is_empty() => Stop::refused(refusal),
            _ if !native.is_normal() && oddities::ending(&native.words).is_some() => native,
            stop => stop,
        },
        usage: decode_usage(&body["usage"]),
    }
}

/// A string from OpenAI, but a list of parts from some others.
fn decode_text(content: &Value) -> Vec<&str> {
    let parts = list(content).iter().filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}

fn decode_call(call: &Value) -> ToolCall {
    ToolCall {
        id: string(&call["id"]).into(),
        name: string(&call["function"]["name"]).into(),
        arguments: arguments(&call["function"]["arguments"]),
    }
}

fn decode_usage(usage: &Value) -> Option<Usage> {
    let cached = count(&usage["prompt_tokens_details"], &["cached_tokens"]);
    Some(Usage {
        input: usage["prompt_tokens"].as_u64()?,
        output: count(usage, &["completion_tokens"]),
        // The second is DeepSeek's.
        cached: cached.max(count(usage, &["prompt_cache_hit_tokens"])),
    })
}

/// Each chunk is a little more of one message.
fn absorb<'e>(body: &mut Value, event: &'e Value) -> Absorbed<'e> {
    if body.is_null() {
        *body = json!({ "choices": [{ "message": { "role": "assistant", "content": "" } }] });
    }
    if event["usage"].is_object() {
        body["usage"] = event["usage"].clone();
    }
    let (choice, delta) = (&mut body["choices"][0], &event["choices"][0]["delta"]);
    let message = &mut choice["message"];
    let text = decode_text(&delta["content"]);
    text.iter().for_each(|piece| append(&mut message["content"], piece));
    for field in THINKING_FIELDS.into_iter().chain(["refusal"]) {
        match &delta[field] {
            Value::String(piece) => append(&mut message[field], piece),
            Value::Array(pieces) => {
                let blocks = growing(&mut message[field]);
                pieces.iter().for_each(|piece| fragments::absorb_thinking(blocks, piece));
            }
            _ => {}
        }
    }
    for fragment in list(&delta["tool_calls"]) {
        fragments::absorb_call(growing(&mut message["tool_calls"]), fragment);
    }
    if let Some(native) = event["choices"][0].get("native_finish_reason") {
        note_reason(&mut choice["native_finish_reason"], native);
    }
    note_reason(&mut choice["finish_reason"], &event["choices"][0]["finish_reason"]);
    let complete = !choice["finish_reason"].is_null();
    if complete && let Some(Value::Array(calls)) = choice["message"].get_mut("tool_calls") {
        fragments::drop_echoes(calls);
    }
    Absorbed { text, complete }
}
