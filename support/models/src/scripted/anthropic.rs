//! The server's side of Anthropic Messages.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::play::{Answer, Declared, Returned, Seen};
use super::rules::{self, Pending};
use super::{Format, pieces};
use crate::FailureKind;
use crate::json::{list, string};
use crate::seal::Fingerprint;

pub(super) const FORMAT: Format = Format { read, whole, events };

fn read(body: &Value) -> Result<Seen<'_>> {
    let known = [
        "model",
        "max_tokens",
        "messages",
        "system",
        "tools",
        "tool_choice",
        "stream",
        "thinking",
        "metadata",
        "stop_sequences",
        "cache_control",
    ];
    rules::only_fields(body, "the body", &known)?;
    let most = if rules::text(body, "model")?.starts_with("claude-3-5") { 8192 } else { 128_000 };
    let asked = body["max_tokens"].as_u64().filter(|&n| n > 0).context("max_tokens is required")?;
    ensure!(asked <= most, "max_tokens: {asked} > {most}, which is the maximum for this model");
    let tools =
        rules::optional_list(body, "tools")?.iter().map(read_tool).collect::<Result<_>>()?;
    let mut seen = Seen { tools, system: rules::words(&body["system"]), ..Seen::default() };
    rules::tool_list(&seen.tools, usize::MAX)?;
    for block in list(&body["system"]) {
        rules::only_fields(block, "a system block", &["type", "text", "cache_control"])?;
        read_content(block)?;
    }
    let blocks = list(&body["messages"]).iter().flat_map(|message| list(&message["content"]));
    let places = blocks.chain(list(&body["tools"])).chain(list(&body["system"])).chain([body]);
    let breakpoints = places.filter(|place| place.get("cache_control").is_some()).count();
    ensure!(breakpoints <= 4, "a maximum of 4 blocks with cache_control may be provided");

    let mut pending = Pending::default();
    let mut before = Fingerprint::EMPTY.and(&body["system"]).and(&body["tools"]);
    for (index, message) in rules::filled_list(body, "messages")?.iter().enumerate() {
        read_message(message, before, &mut pending, &mut seen)
            .with_context(|| format!("messages.{index}"))?;
        before = before.and(message);
    }
    pending.all_answered()?;
    seen.signature = sign(before);
    Ok(seen)
}

fn sign(before: Fingerprint) -> String {
    format!("scripted-{before}")
}

fn read_tool(tool: &Value) -> Result<Declared<'_>> {
    rules::only_fields(
        tool,
        "a tool",
        &["name", "description", "input_schema", "type", "strict", "cache_control"],
    )?;
    let name = rules::text(tool, "name")?;
    let tool = Declared { name, description: &tool["description"], schema: &tool["input_schema"] };
    rules::word("the tool name", name, "_-", 128)?;
    rules::object_root(&tool, &["oneOf", "anyOf", "allOf"])?;
    for property in tool.schema["properties"].as_object().into_iter().flat_map(|all| all.keys()) {
        rules::word("the property name", property, "_.-", 64)?;
    }
    rules::each_schema(&tool, |schema| {
        let types = ["object", "array", "string", "number", "integer", "boolean", "null"];
        let is_valid = (schema.is_object() || schema.is_boolean())
            && schema["type"].as_str().is_none_or(|kind| types.contains(&kind))
            && schema.get("required").is_none_or(Value::is_array)
            && schema.get("exclusiveMinimum").is_none_or(Value::is_number);
        ensure!(is_valid, "it does not match JSON Schema draft 2020-12");
        Ok(())
    })?;
    Ok(tool)
}

fn read_message<'a>(
    message: &'a Value,
    before: Fingerprint,
    pending: &mut Pending<'a>,
    seen: &mut Seen<'a>,
) -> Result<()> {
    rules::only_fields(message, "a message", &["role", "content"])?;
    let role = string(&message["role"]);
    ensure!(matches!(role, "user" | "assistant"), "the role must be user or assistant");
    if role == "assistant" {
        pending.all_answered()?;
        seen.turns += 1;
    }
    if role == "user" && message["content"][0]["type"] != "tool_result" {
        seen.prompt = rules::words(&message["content"]);
    }
    if let Some(text) = message["content"].as_str() {
        ensure!(!text.trim().is_empty(), "content must not be blank");
        return pending.all_answered();
    }
    for block in rules::filled_list(message, "content")? {
        match (role, string(&block["type"])) {
            ("user", "tool_result") => {
                let known = ["type", "tool_use_id", "content", "is_error", "cache_control"];
                rules::only_fields(block, "a tool_result", &known)?;
                pending.answer(rules::text(block, "tool_use_id")?)?;
                seen.results.push(read_result(block)?);
            }
            ("user", _) => {
                pending.all_answered()?;
                read_content(block)?;
            }
            (_, "tool_use") => {
                let id = rules::text(block, "id")?;
                rules::word("the id", id, "_-", 256)?;
                ensure!(
                    (1..=200).contains(&rules::text(block, "name")?.len()),
                    "a name must be 1 to 200 characters"
                );
                ensure!(block["input"].is_object(), "the input of a tool_use must be an object");
                pending.call(id)?;
            }
            (_, "thinking") => ensure!(
                block["signature"] == sign(before),
                "the signature of a thinking block does not match what came before it"
            ),
            (_, "redacted_thinking") => drop(rules::text(block, "data")?),
            _ => drop(read_content(block)?),
        }
    }
    if role == "user" { pending.all_answered() } else { Ok(()) }
}

fn read_result(block: &Value) -> Result<Returned> {
    let text = match &block["content"] {
        Value::String(text) => text.clone(),
        _ => rules::optional_list(block, "content")?
            .iter()
            .map(read_content)
            .collect::<Result<Vec<_>>>()?
            .join("\n"),
    };
    let is_error = block["is_error"] == true;
    ensure!(!is_error || !text.is_empty(), "content cannot be empty if is_error is true");
    ensure!(
        !is_error || list(&block["content"]).iter().all(|content| content["type"] == "text"),
        "all content must be type text if is_error is true"
    );
    Ok(Returned { text, is_error })
}

fn read_content(block: &Value) -> Result<String> {
    match string(&block["type"]) {
        "text" => {
            let text = rules::text(block, "text")?;
            ensure!(!text.trim().is_empty(), "text blocks must not be blank");
            Ok(text.into())
        }
        "image" => {
            let (mime_type, data) = (
                rules::text(&block["source"], "media_type")?,
                rules::text(&block["source"], "data")?,
            );
            ensure!(data.len() <= 5 * 1024 * 1024, "an image exceeds the 5 MB maximum");
            rules::image(mime_type, data)?;
            Ok(format!("[{mime_type} image]"))
        }
        other => bail!("a block of type {other:?} is not allowed here"),
    }
}

fn whole(answer: &Answer) -> Value {
    let mut content = Vec::new();
    if let Some(thinking) = answer.thinking {
        content.push(
            json!({ "type": "thinking", "thinking": thinking, "signature": answer.signature }),
        );
    }
    if !answer.text.is_empty() {
        content.push(json!({ "type": "text", "text": answer.text }));
    }
    content.extend(answer.calls.iter().map(|(number, call)| {
        let id = format!("toolu_{number}");
        json!({ "type": "tool_use", "id": id, "name": call.name, "input": call.arguments })
    }));
    let reason = match answer.fail {
        Some(FailureKind::Refused) => "refusal",
        Some(_) => "max_tokens",
        None if answer.calls.is_empty() => "end_turn",
        None => "tool_use",
    };
    let (input, cached) = (answer.input_tokens - answer.cached_tokens, answer.cached_tokens);
    let usage = json!({ "input_tokens": input, "output_tokens": answer.output_tokens() });
    json!({
        "id": format!("msg_{}", answer.number),
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": reason,
        "usage": answer.with_cache(usage, json!({ "cache_read_input_tokens": cached })),
    })
}

fn events(whole: &Value, _request: &Value) -> Vec<Value> {
    let mut message = json!({ "id": whole["id"], "type": "message", "role": "assistant" });
    (message["content"], message["stop_reason"]) = (json!([]), Value::Null);
    message["usage"] = whole["usage"].clone();
    message["usage"]["output_tokens"] = 0.into();
    let mut events =
        vec![json!({ "type": "message_start", "message": message }), json!({ "type": "ping" })];
    for (index, block) in list(&whole["content"]).iter().enumerate() {
        let (mut start, mut deltas) = (block.clone(), Vec::new());
        for field in ["text", "thinking", "signature", "input"] {
            let Some(value) = block.get(field) else { continue };
            let (empty, kind, carrier) = match field {
                "input" => (json!({}), "input_json_delta".into(), "partial_json"),
                _ => (json!(""), format!("{field}_delta"), field),
            };
            start[field] = empty;
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            let parts = if field == "signature" { vec![text.as_str()] } else { pieces(&text) };
            deltas.extend(parts.iter().map(|piece| json!({ "type": kind, carrier: piece })));
        }
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        events.extend(
            deltas.iter().map(
                |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            ),
        );
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let delta = json!({ "stop_reason": whole["stop_reason"] });
    let usage = json!({ "output_tokens": whole["usage"]["output_tokens"] });
    events.push(json!({ "type": "message_delta", "delta": delta, "usage": usage }));
    events.push(json!({ "type": "message_stop" }));
    events
}
