//! Standardising: one shape of result, whoever owns the tool and however the call ended.

use models::{Content, Output, Status};
use rmcp::model::CallToolResult;
use serde::Serialize;
use terminal::Event;

use crate::edges::{content, structured};

const PREVIEW_BYTES: usize = 200;

/// A server's result, as the same `Output` that a native tool gives.
pub fn to_output(result: CallToolResult) -> Output {
    // The request worked, so JSON-RPC calls this a success. Only the flag says that the tool failed.
    let status = if result.is_error == Some(true) { Status::Error } else { Status::Ok };

    let data = structured::news(result.structured_content, &result.content);
    let blocks = result.content.into_iter().map(content::to_content);
    Output { status, content: blocks.chain(data).collect() }
}

/// Who owns a tool, and what they call it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Source {
    source: Kind,
    server: Option<String>,
    tool: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Native,
    Mcp,
}

impl Source {
    pub(crate) fn native(tool: &str) -> Self {
        Self { source: Kind::Native, server: None, tool: tool.into() }
    }

    pub(crate) fn mcp(server: &str, tool: &str) -> Self {
        Self { source: Kind::Mcp, server: Some(server.into()), tool: tool.into() }
    }
}

/// What came of a call. The model gets `status` and `content`; the rest is for people and scripts.
#[derive(Clone, Debug, Serialize)]
pub struct StandardResult {
    #[serde(flatten)]
    source: Source,
    status: Status,
    preview: String,
    content: Vec<Content>,
}

impl StandardResult {
    /// Labels an output. A refusal is an output too, so it gets the same label.
    pub fn new(source: Source, output: Output) -> Self {
        let text = output.text();
        let start = disk::head(&text, PREVIEW_BYTES);
        let preview = if start.len() < text.len() { format!("{start}…") } else { text };
        Self { source, status: output.status, preview, content: output.content }
    }
}

/// Puts a call's standard result in the trace.
pub(crate) fn trace(source: Source, output: &Output) {
    if terminal::wants_frames() {
        let value = serde_json::json!(StandardResult::new(source, output.clone()));
        terminal::report(Event::Exhibit { label: "standard result", value: &value });
    }
}
