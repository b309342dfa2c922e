//! From JSON to one of `rmcp`'s messages.

use rmcp::model::{CallToolResult, JsonObject, RequestId, ServerJsonRpcMessage, ServerResult};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::mends::{MendKind, Notes};
use crate::{mend::NO_CONTENT, salvage::error_reply, spelling::respell};

/// A result that has `content`, and no key but these, can only be a tool's.
const TOOL_RESULT_KEYS: [&str; 5] =
    ["content", "isError", "structuredContent", "resultType", "_meta"];

/// A reply that is not valid still ends its call.
pub(crate) fn typed(mut message: Value, notes: &mut Notes) -> Option<ServerJsonRpcMessage> {
    if let Some(result) = tool_result(&message) {
        return Some(result);
    }
    tidy(message.as_object_mut()?, notes);
    let reply_to = message.get("id").filter(|_| message.get("method").is_none()).cloned();
    let typed = from_value(message).ok();
    let typed = typed
        .or_else(|| from_value(error_reply(&reply_to?, "it is not valid JSON-RPC", notes)).ok());
    if typed.is_none() {
        notes.push((MendKind::Noise, "sent what is not valid JSON-RPC, and it is skipped".into()));
    }
    typed
}

/// Servers that are written by hand send both `result` and `error`, or an error with no code.
fn tidy(fields: &mut JsonObject, notes: &mut Notes) {
    let mut note = |what: &str| notes.push((MendKind::Envelope, what.into()));
    if !fields.contains_key("jsonrpc") {
        note("sent a reply with no `jsonrpc`; it is filled in");
        fields.insert("jsonrpc".into(), "2.0".into());
    }
    match fields.shift_remove("error") {
        None => {}
        Some(Value::Null) => note("sent `\"error\": null`; it is left out"),
        Some(error) => {
            let code = error["code"].as_i64().and_then(|code| i32::try_from(code).ok());
            if fields.shift_remove("result").is_some() {
                note("sent both `result` and `error`; the error counts");
            } else if code.is_none() || !error["message"].is_string() {
                note("sent an error with no valid `code` or `message`; it is filled in");
            }
            let text = error["message"].as_str().or(error.as_str());
            let text = text.map_or_else(|| error.to_string(), Into::into);
            let mut whole = json!({"code": code.unwrap_or(-32603), "message": text});
            if let Some(data) = error.get("data") {
                whole["data"] = data.clone();
            }
            fields.insert("error".into(), whole);
        }
    }
    if let Some(result) = fields.get_mut("result") {
        respell(result, notes);
    }
    // `rmcp` fills this one in by itself.
    if let Some(result) = fields.get("result").filter(|result| result["content"].is_null())
        && result.get("isError").or(result.get("structuredContent")).is_some()
    {
        notes.push((MendKind::ResultField, NO_CONTENT.into()));
    }
}

/// A short cut for the commonest message. `rmcp` would first try fifteen other kinds of result.
fn tool_result(message: &Value) -> Option<ServerJsonRpcMessage> {
    let result = message["result"].as_object()?;
    let is_plain = message["jsonrpc"] == "2.0"
        && message.as_object()?.len() == 3
        && result.get("content")?.is_array()
        && result.keys().all(|key| TOOL_RESULT_KEYS.contains(&key.as_str()));
    let result = is_plain.then(|| CallToolResult::deserialize(&message["result"]))?.ok()?;
    let id = RequestId::deserialize(&message["id"]).ok()?;
    Some(ServerJsonRpcMessage::response(ServerResult::CallToolResult(result), id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_reads_a_result_just_as_rmcp_does() {
        let text = json!([{"type": "text", "text": "hi"}]);
        for (result, is_taken) in [
            (json!({"content": text}), true),
            (json!({"content": [], "isError": true, "resultType": "complete"}), true),
            (json!({"content": text, "structuredContent": {"n": 1.5}, "_meta": {"a": 1}}), true),
            (json!({"content": text, "resultType": "input_required", "requestState": "x"}), false),
            (json!({"content": "no list"}), false),
            (json!({"tools": []}), false),
            (json!({}), false),
        ] {
            let message = json!({"jsonrpc": "2.0", "id": 7, "result": result});
            assert_eq!(tool_result(&message).is_some(), is_taken, "{message}");
            let long_way: Option<ServerJsonRpcMessage> = from_value(message.clone()).ok();
            assert_eq!(format!("{:?}", typed(message, &mut Notes::new())), format!("{long_way:?}"));
        }
    }
}
