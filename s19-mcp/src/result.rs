//! The standard result: one shape, whoever owns the tool and however the call ended.

use models::{Content, Output, Status};
use serde::Serialize;

const PREVIEW_BYTES: usize = 200;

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
