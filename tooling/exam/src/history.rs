//! Reads a request. A real vendor would take any history; the exam knows which is the true one.

use anyhow::{Result, ensure};
use serde_json::Value;

/// Fails unless `body` holds the prompt, and each of the model's `replies` as it gave them.
pub(crate) fn check(body: &Value, prompt: &str, replies: &[Value]) -> Result<()> {
    ensure!(
        replies.last().is_none_or(|last| !calls(last).is_empty()),
        "the model had given its final answer, and was asked again"
    );
    ensure!(
        messages(body, "user").any(|message| text(message).contains(prompt)),
        "no user message holds the prompt, `{prompt}`"
    );
    let kept: Vec<&Value> = messages(body, "assistant").collect();
    ensure!(
        kept.len() == replies.len(),
        "the history must hold every reply of the model: it has given {}, and the history has {}",
        replies.len(),
        kept.len()
    );
    for (kept, reply) in kept.into_iter().zip(replies) {
        ensure!(
            calls(kept) == calls(reply) && text(kept).trim() == text(reply).trim(),
            "the history must hold each reply as the model gave it, and this one was: {reply}"
        );
    }
    Ok(())
}

/// The result of each call that the model made, in the order of the calls.
pub(crate) fn results(body: &Value) -> Vec<String> {
    let result_of = |(id, ..): (&Value, _, _)| {
        messages(body, "tool").find(|result| result["tool_call_id"] == *id).map(text)
    };
    messages(body, "assistant").flat_map(calls).filter_map(result_of).collect()
}

/// The `function` of the tool that `body` declares under `name`.
pub(crate) fn declaration<'a>(body: &'a Value, name: &str) -> Option<&'a Value> {
    items(&body["tools"]).map(|tool| &tool["function"]).find(|function| function["name"] == name)
}

fn messages<'a>(body: &'a Value, role: &'a str) -> impl Iterator<Item = &'a Value> {
    items(&body["messages"]).filter(move |message| message["role"] == role)
}

/// Each call's id, name and arguments. These are parsed, since their spacing is free.
fn calls(message: &Value) -> Vec<(&Value, &Value, Option<Value>)> {
    let arguments = |function: &Value| serde_json::from_str(function["arguments"].as_str()?).ok();
    items(&message["tool_calls"])
        .map(|call| (&call["id"], &call["function"]["name"], arguments(&call["function"])))
        .collect()
}

/// Content is a string, or a list of parts.
fn text(message: &Value) -> String {
    let parts = items(&message["content"]).filter_map(|part| part["text"].as_str());
    message["content"].as_str().into_iter().chain(parts).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
