//! From JSON to one of `rmcp`'s messages.

use rmcp::model::{CallToolResult, RequestId, ServerJsonRpcMessage, ServerResult};
use serde::Deserialize;
use serde_json::{Value, from_value};

use crate::salvage::error_reply;

/// A result that has `content`, and no key but these, can only be a tool's.
const TOOL_RESULT_KEYS: [&str; 5] =
    ["content", "isError", "structuredContent", "resultType", "_meta"];

/// A reply that is not valid still ends its call.
pub(crate) fn typed(message: Value) -> Option<ServerJsonRpcMessage> {
    let reply_to = message.get("id").filter(|_| message.get("method").is_none()).cloned();
    tool_result(&message)
        .or_else(|| from_value(message).ok())
        .or_else(|| from_value(error_reply(&reply_to?, "it is not valid JSON-RPC")).ok())
}

/// A short cut for the commonest message. `rmcp` would first try fifteen other kinds of result.
fn tool_result(message: &Value) -> Option<ServerJsonRpcMessage> {
    let result = message["result"].as_object()?;
    let is_plain = message["jsonrpc"] == "2.0"
        && message.as_object()?.len() == 3
        && result.contains_key("content")
        && result.keys().all(|key| TOOL_RESULT_KEYS.contains(&key.as_str()));
    let result = is_plain.then(|| CallToolResult::deserialize(&message["result"]))?.ok()?;
    let id = RequestId::deserialize(&message["id"]).ok()?;
    Some(ServerJsonRpcMessage::response(ServerResult::CallToolResult(result), id))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
            assert_eq!(format!("{:?}", typed(message)), format!("{long_way:?}"));
        }
    }
}
