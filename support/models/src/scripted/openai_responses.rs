//! The server's side of OpenAI Responses.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::play::{Answer, Returned, Seen};
use super::rules::{self, Pending};
use super::{Format, pieces};
use crate::FailureKind;
use crate::json::{list, string};

pub(super) const FORMAT: Format = Format { read, whole, events };

/// Stands in for encrypted reasoning. It is base64 for "scripted".
const ENCRYPTED: &str = "c2NyaXB0ZWQ=";

fn read(body: &Value) -> Result<Seen<'_>> {
    let known = [
        "model",
        "input",
        "instructions",
        "tools",
        "tool_choice",
        "parallel_tool_calls",
        "stream",
        "store",
        "include",
        "reasoning",
        "max_output_tokens",
    ];
    rules::only_fields(body, "the body", &known)?;
    rules::text(body, "model")?;
    let (system, prompt) = (string(&body["instructions"]).into(), string(&body["input"]).into());
    let mut seen = Seen { system, prompt, ..Seen::default() };
    for tool in rules::optional_list(body, "tools")? {
        rules::only_fields(
            tool,
            "a tool",
            &["type", "name", "description", "parameters", "strict"],
        )?;
        ensure!(tool["type"] == "function", "a tool must have type function");
        seen.tools.push(rules::openai_function(tool)?);
    }
    rules::tool_list(&seen.tools, 128)?;
    if body["input"].is_string() {
        return Ok(seen);
    }
    let items = rules::filled_list(body, "input")?;
    let mut pending = Pending::default();
    for (index, item) in items.iter().enumerate() {
        // A turn is a run of the model's items.
        if is_from_model(item) && !items[..index].last().is_some_and(is_from_model) {
            pending.all_answered()?;
            seen.turns += 1;
        }
        read_item(item, items.get(index + 1), &mut pending, &mut seen)
            .with_context(|| format!("input[{index}]"))?;
    }
    pending.all_answered()?;
    Ok(seen)
}

fn is_from_model(item: &Value) -> bool {
    item["role"] == "assistant" || item["type"] == "function_call" || item["type"] == "reasoning"
}

fn read_item<'a>(
    item: &'a Value,
    next: Option<&Value>,
    pending: &mut Pending<'a>,
    seen: &mut Seen<'a>,
) -> Result<()> {
    match (item["type"].as_str().unwrap_or("message"), string(&item["role"])) {
        ("message", "assistant") => drop(read_content(item, "content", "output_text")?),
        ("message", "user") => seen.prompt = read_content(item, "content", "input_text")?,
        ("message", "system" | "developer") => {
            seen.system += &read_content(item, "content", "input_text")?
        }
        ("reasoning", _) => {
            ensure!(
                item["encrypted_content"] == ENCRYPTED,
                "the encrypted content could not be verified"
            );
            ensure!(
                next.is_some_and(|next| is_from_model(next) && next["id"].is_string()),
                "a reasoning item was provided without its required following item"
            );
        }
        ("function_call", _) => {
            rules::word("the name", rules::text(item, "name")?, "_-", 64)?;
            rules::text(item, "arguments")?;
            let id = rules::text(item, "call_id")?;
            ensure!((1..=64).contains(&id.len()), "a call_id must be 1 to 64 characters");
            ensure!(
                item.get("id").is_none_or(|id| string(id).starts_with("fc")),
                "the id of a call must begin with fc"
            );
            pending.call(id)?;
        }
        ("function_call_output", _) => {
            pending.answer(rules::text(item, "call_id")?)?;
            seen.results.push(Returned::from_words(&read_content(item, "output", "input_text")?));
        }
        (kind, role) => bail!("there is no item of type {kind:?} and role {role:?}"),
    }
    Ok(())
}

fn read_content(item: &Value, field: &str, text_type: &str) -> Result<String> {
    if !item[field].is_array() {
        return rules::text(item, field).map(String::from);
    }
    let mut text = String::new();
    for part in list(&item[field]) {
        match string(&part["type"]) {
            kind if kind == text_type => text.push_str(rules::text(part, "text")?),
            "input_image" => rules::image_url(&part["image_url"])?,
            other => bail!("a part of type {other:?} is not allowed here"),
        }
    }
    Ok(text)
}

fn whole(answer: &Answer) -> Value {
    let turn = answer.number;
    let mut output = Vec::new();
    if answer.thinking.is_some() {
        output.push(json!({
            "type": "reasoning",
            "id": format!("rs_{turn}"),
            "summary": [],
            "encrypted_content": ENCRYPTED,
        }));
    }
    if !answer.text.is_empty() {
        output.push(json!({
            "type": "message",
            "id": format!("msg_{turn}"),
            "role": "assistant",
            "status": "completed",
            "content": [{ "type": "output_text", "text": answer.text, "annotations": [] }],
        }));
    }
    output.extend(answer.calls.iter().map(|(number, call)| {
        json!({
            "type": "function_call",
            "id": format!("fc_{number}"),
            "call_id": format!("call_{number}"),
            "name": call.name,
            "arguments": call.arguments_text(),
        })
    }));
    let (read, written) = (answer.input_tokens, answer.output_tokens());
    let usage =
        json!({ "input_tokens": read, "output_tokens": written, "total_tokens": read + written });
    let cached = json!({ "input_tokens_details": { "cached_tokens": answer.cached_tokens } });
    let mut response = json!({
        "id": format!("resp_{turn}"),
        "object": "response",
        "status": "completed",
        "output": output,
        "usage": answer.with_cache(usage, cached),
    });
    if let Some(kind) = answer.fail {
        let reason =
            if kind == FailureKind::Refused { "content_filter" } else { "max_output_tokens" };
        response["status"] = "incomplete".into();
        response["incomplete_details"] = json!({ "reason": reason });
    }
    response
}

fn events(whole: &Value, _request: &Value) -> Vec<Value> {
    let started =
        json!({ "id": whole["id"], "object": "response", "status": "in_progress", "output": [] });
    let mut events = vec![json!({ "type": "response.created", "response": started })];
    for (index, item) in list(&whole["output"]).iter().enumerate() {
        let mut start = item.clone();
        let mut middle = Vec::new();
        if item["type"] == "message" {
            start["content"] = json!([]);
            let part = json!({ "type": "output_text", "text": "", "annotations": [] });
            middle.push(json!({ "type": "response.content_part.added", "part": part }));
            for piece in pieces(string(&item["content"][0]["text"])) {
                middle.push(json!({ "type": "response.output_text.delta", "delta": piece }));
            }
            middle.iter_mut().for_each(|event| event["content_index"] = json!(0));
        } else if item["type"] == "function_call" {
            start["arguments"] = json!("");
            for piece in pieces(string(&item["arguments"])) {
                let kind = "response.function_call_arguments.delta";
                middle.push(json!({ "type": kind, "delta": piece }));
            }
        }
        middle.iter_mut().for_each(|event| event["item_id"] = item["id"].clone());
        let added = json!({ "type": "response.output_item.added", "item": start });
        let done = json!({ "type": "response.output_item.done", "item": item });
        for mut event in [added].into_iter().chain(middle).chain([done]) {
            event["output_index"] = index.into();
            events.push(event);
        }
    }
    let kind = format!("response.{}", string(&whole["status"]));
    events.push(json!({ "type": kind, "response": whole }));
    events
}
