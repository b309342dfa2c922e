//! How not to do it: one connector for each (vendor, tool) pair. These three are for `read_file`.
//!
//! Each declares the tool, finds the call, does the work and wraps the result. The work is the
//! same and only the wrapping differs. One of them has been taught to stay in the workspace.

use std::fs;

use anyhow::{Context, Result};
use models::ScriptedVendor;
use s01_loop::Workspace;
use serde_json::{Value, json};

const PROMPT: &str = "What is in the diary?";

fn schema() -> Value {
    json!({"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]})
}

pub(crate) fn anthropic_read_file(api: &ScriptedVendor, workspace: &Workspace) -> Result<String> {
    let tools = json!([{"name": "read_file", "input_schema": schema()}]);
    let post = |messages: Value| {
        api.answer(&json!({"model": "m", "max_tokens": 99, "tools": tools, "messages": messages}))
    };
    let user = json!({"role": "user", "content": PROMPT});
    let reply = post(json!([user]))?;

    let call = &reply["content"][0];
    let path = call["input"]["path"].as_str().context("no path")?;
    let text = match workspace.resolve(path) {
        Ok(file) => fs::read_to_string(file)?,
        Err(outside) => outside.to_string(), // The fix. It was made here, and only here.
    };

    let result = json!({"type": "tool_result", "tool_use_id": call["id"], "content": text});
    let asked = json!({"role": "assistant", "content": reply["content"]});
    let reply = post(json!([user, asked, {"role": "user", "content": [result]}]))?;
    Ok(reply["content"][0]["text"].as_str().context("no answer")?.into())
}

pub(crate) fn openai_read_file(api: &ScriptedVendor, workspace: &Workspace) -> Result<String> {
    let function = json!({"name": "read_file", "parameters": schema()});
    let tools = json!([{"type": "function", "function": function}]);
    let post = |messages| api.answer(&json!({"model": "m", "tools": tools, "messages": messages}));
    let user = json!({"role": "user", "content": PROMPT});
    let reply = post(json!([user]))?;

    let asked = &reply["choices"][0]["message"];
    let call = &asked["tool_calls"][0];
    let arguments = call["function"]["arguments"].as_str().context("no arguments")?;
    let arguments: Value = serde_json::from_str(arguments)?;
    let path = arguments["path"].as_str().context("no path")?;
    let text = fs::read_to_string(workspace.root().join(path))?;

    let result = json!({"role": "tool", "tool_call_id": call["id"], "content": text});
    let reply = post(json!([user, asked, result]))?;
    Ok(reply["choices"][0]["message"]["content"].as_str().context("no answer")?.into())
}

pub(crate) fn gemini_read_file(api: &ScriptedVendor, workspace: &Workspace) -> Result<String> {
    let function = json!({"name": "read_file", "parametersJsonSchema": schema()});
    let tools = json!([{"functionDeclarations": [function]}]);
    let post = |contents| api.answer(&json!({"tools": tools, "contents": contents}));
    let user = json!({"role": "user", "parts": [{"text": PROMPT}]});
    let reply = post(json!([user]))?;

    let asked = &reply["candidates"][0]["content"];
    let path = asked["parts"][0]["functionCall"]["args"]["path"].as_str().context("no path")?;
    let text = fs::read_to_string(workspace.root().join(path))?;

    let result = json!({"functionResponse": {"name": "read_file", "response": {"output": text}}});
    let reply = post(json!([user, asked, {"role": "user", "parts": [result]}]))?;
    Ok(reply["candidates"][0]["content"]["parts"][0]["text"].as_str().context("no answer")?.into())
}
