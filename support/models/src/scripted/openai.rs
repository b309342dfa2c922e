//! The server's side of OpenAI Chat Completions.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::play::{Answer, Returned, Seen};
use super::rules::{self, Pending};
use super::{Format, pieces};
use crate::FailureKind;
use crate::json::{list, string};

pub(super) const FORMAT: Format = Format { read, whole, events };

fn read(body: &Value) -> Result<Seen<'_>> {
    let known = [
        "model",
        "messages",
        "tools",
        "tool_choice",
        "parallel_tool_calls",
        "stream",
        "stream_options",
        "max_completion_tokens",
        "reasoning_effort",
        "temperature",
    ];
    rules::only_fields(body, "the body", &known)?;
    check_reasoning(rules::text(body, "model")?, body)?;
    ensure!(
        body["stream_options"].is_null() || body["stream"] == true,
        "stream_options is only allowed when stream is true"
    );
    let mut seen = Seen::default();
    if body.get("tools").is_some() {
        for tool in rules::filled_list(body, "tools")? {
            ensure!(tool["type"] == "function", "a tool must have type function");
            ensure!(tool["function"].is_object(), "a tool must have a function");
            seen.tools.push(rules::openai_function(&tool["function"])?);
        }
    }
    rules::tool_list(&seen.tools, 128)?;
    let mut pending = Pending::default();
    let is_kimi = string(&body["model"]).to_lowercase().contains("kimi-k2");
    for (index, message) in rules::filled_list(body, "messages")?.iter().enumerate() {
        let calls = list(&message["tool_calls"]);
        read_message(message, &mut pending, &mut seen)
            .and_then(|()| calls.iter().try_for_each(|call| check_id(call, is_kimi)))
            .with_context(|| format!("messages[{index}]"))?;
        if !calls.is_empty() && !message["reasoning_content"].is_string() {
            seen.thoughtless.get_or_insert(index);
        }
    }
    pending.all_answered()?;
    Ok(seen)
}

/// Kimi K2 does not refuse another id. It loses its way, which a stand-in can only show like this.
fn check_id(call: &Value, is_kimi: bool) -> Result<()> {
    let (id, name) = (string(&call["id"]), string(&call["function"]["name"]));
    if is_kimi {
        let number = id.strip_prefix(&format!("functions.{name}:")).unwrap_or_default();
        ensure!(number.parse::<u64>().is_ok(), "the id {id} is not functions.{name}:NUMBER");
    } else {
        ensure!((1..=40).contains(&id.len()), "a call's id must be 1 to 40 characters");
    }
    Ok(())
}

fn check_reasoning(model: &str, body: &Value) -> Result<()> {
    let is = |family| model.starts_with(family);
    let is_off = body["reasoning_effort"] == "none";
    ensure!(
        !(is_off && is("gpt-6")) || is("gpt-6-sol") || is("gpt-6-luna"),
        "reasoning_effort does not support 'none' with this model"
    );
    ensure!(
        is_off || body["tools"].is_null() || !(is("gpt-5.6") || is("gpt-6")),
        "function tools with reasoning_effort are not supported for {model}; use /v1/responses"
    );
    Ok(())
}

fn read_message<'a>(
    message: &'a Value,
    pending: &mut Pending<'a>,
    seen: &mut Seen<'a>,
) -> Result<()> {
    let role = string(&message["role"]);
    if role != "tool" {
        pending.all_answered()?;
    }
    for block in list(&message["reasoning_details"]) {
        ensure!(
            block["format"] != "anthropic-claude-v1"
                || block["text"].is_null() == block["signature"].is_null(),
            "invalid signature in a thinking block"
        );
    }
    match role {
        "system" | "developer" => seen.system += &read_content(message)?,
        "user" if list(&message["content"]).iter().any(|part| part["type"] == "image_url") => {
            drop(read_content(message)?)
        }
        "user" => seen.prompt = read_content(message)?,
        "assistant" if message["tool_calls"].is_null() => drop(read_content(message)?),
        "assistant" => {
            for call in rules::filled_list(message, "tool_calls")? {
                ensure!(call["type"] == "function", "a call must have type function");
                rules::word("the name", rules::text(&call["function"], "name")?, "_-", 64)?;
                rules::text(&call["function"], "arguments")?;
                pending.call(rules::text(call, "id")?)?;
            }
        }
        "tool" => {
            pending.answer(rules::text(message, "tool_call_id")?)?;
            seen.results.push(Returned::from_words(&read_content(message)?));
        }
        _ => bail!("there is no role {role:?}"),
    }
    seen.turns += usize::from(role == "assistant");
    Ok(())
}

fn read_content(message: &Value) -> Result<String> {
    if !message["content"].is_array() {
        return rules::text(message, "content").map(String::from);
    }
    let mut text = String::new();
    for part in rules::filled_list(message, "content")? {
        match string(&part["type"]) {
            "text" => text.push_str(rules::text(part, "text")?),
            "image_url" if message["role"] == "user" => {
                rules::image_url(&part["image_url"]["url"])?
            }
            other => bail!("a part of type {other:?} is not allowed here"),
        }
    }
    Ok(text)
}

fn whole(answer: &Answer) -> Value {
    let only_calls = answer.text.is_empty() && !answer.calls.is_empty();
    let mut message =
        json!({ "role": "assistant", "content": (!only_calls).then_some(&answer.text) });
    if let Some(thinking) = answer.thinking {
        message["reasoning_content"] = thinking.into();
    }
    if !answer.calls.is_empty() {
        let calls = answer.calls.iter().map(|(number, call)| {
            let function = json!({ "name": call.name, "arguments": call.arguments_text() });
            json!({ "id": format!("call_{number}"), "type": "function", "function": function })
        });
        message["tool_calls"] = calls.collect();
    }
    let reason = match answer.fail {
        Some(FailureKind::Refused) => "content_filter",
        Some(_) => "length",
        None if answer.calls.is_empty() => "stop",
        None => "tool_calls",
    };
    let (input, output) = (answer.input_tokens, answer.output_tokens());
    let usage = json!({ "prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output });
    let cached = json!({ "prompt_tokens_details": { "cached_tokens": answer.cached_tokens } });
    json!({
        "id": format!("chatcmpl-{}", answer.number),
        "object": "chat.completion",
        "choices": [{ "index": 0, "message": message, "finish_reason": reason }],
        "usage": answer.with_cache(usage, cached),
    })
}

fn events(whole: &Value, request: &Value) -> Vec<Value> {
    let choice = &whole["choices"][0];
    let mut deltas = vec![json!({ "role": "assistant" })];
    for field in ["reasoning_content", "content"] {
        deltas.extend(
            pieces(string(&choice["message"][field])).iter().map(|piece| json!({ field: piece })),
        );
    }
    for (index, call) in list(&choice["message"]["tool_calls"]).iter().enumerate() {
        let function = json!({ "name": call["function"]["name"], "arguments": "" });
        let start =
            json!({ "index": index, "id": call["id"], "type": "function", "function": function });
        deltas.push(json!({ "tool_calls": [start] }));
        for piece in pieces(string(&call["function"]["arguments"])) {
            deltas.push(
                json!({ "tool_calls": [{ "index": index, "function": { "arguments": piece } }] }),
            );
        }
    }
    let chunk = |delta: &Value, reason: &Value| {
        json!({
            "id": whole["id"],
            "object": "chat.completion.chunk",
            "choices": [{ "index": 0, "delta": delta, "finish_reason": reason }],
        })
    };
    let mut events: Vec<_> = deltas.iter().map(|delta| chunk(delta, &Value::Null)).collect();
    events.push(chunk(&json!({}), &choice["finish_reason"]));
    if request["stream_options"]["include_usage"] == true {
        let mut last = chunk(&Value::Null, &Value::Null);
        (last["choices"], last["usage"]) = (json!([]), whole["usage"].clone());
        events.push(last);
    }
    events.push(json!("[DONE]"));
    events
}
