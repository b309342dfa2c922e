//! `rmcp` parses a result as a whole, and hands over one that does not fit as raw JSON.
//! Here it gets a second reading, item by item.

use rmcp::model::{CallToolResult, ContentBlock, ListToolsResult, ServerResult, Tool};
use serde::Deserialize;
use serde_json::Value;

pub(crate) fn result(server: &str, result: &mut ServerResult) {
    let ServerResult::CustomResult(raw) = result else { return };
    let raw = &raw.0;
    if let Some(tools) = raw["tools"].as_array() {
        let tools = tools.iter().filter_map(|raw| tool(server, raw)).collect();
        let mut list = ListToolsResult::with_all_items(tools);
        list.next_cursor = raw["nextCursor"].as_str().map(Into::into);
        list.ttl_ms = raw["ttlMs"].as_u64();
        *result = ServerResult::ListToolsResult(list);
    } else if let Some(content) = raw.get("content") {
        let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        let mut mended = CallToolResult::success(
            blocks.iter().filter(|raw| !raw.is_null()).map(block).collect(),
        );
        mended.is_error = Some(["true", "\"true\"", "1"].contains(&&*raw["isError"].to_string()));
        mended.structured_content = raw.get("structuredContent").cloned();
        *result = ServerResult::CallToolResult(mended);
    }
}

/// A name is all that a tool cannot do without.
fn tool(server: &str, raw: &Value) -> Option<Tool> {
    let Some(name) = raw["name"].as_str() else {
        terminal::warn(format!("a tool of `{server}` is left out: it has no name"));
        return None;
    };
    let description = raw["description"].as_str().unwrap_or("");
    let schema = raw["inputSchema"].as_object().cloned().unwrap_or_default();
    Some(Tool::new(name.to_owned(), description.to_owned(), schema))
}

fn block(raw: &Value) -> ContentBlock {
    ContentBlock::deserialize(raw).unwrap_or_else(|_| {
        ContentBlock::text(match (raw["type"].as_str(), raw.get("text").unwrap_or(raw)) {
            (_, Value::String(text)) => text.clone(),
            (Some("text"), _) if raw["text"].is_null() => String::new(),
            (Some("text") | None, other) => other.to_string(),
            (Some(kind), _) => format!("[Content of type `{kind}`, which this host cannot read.]"),
        })
    })
}
