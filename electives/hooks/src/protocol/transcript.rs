//! The history, in a file for a hook to read: one line of JSON for each message, with the
//! content in Anthropic's blocks, as in Claude Code's own transcripts.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use models::{Message, Prompt, ToolCall, ToolResult};
use serde_json::{Value, json};
use tempfile::TempPath;
use uuid::Uuid;

/// A temporary file that only the user can read. It is removed on drop.
#[derive(Debug)]
pub(crate) struct Transcript {
    file: TempPath,
    session_id: Mutex<Uuid>,
}

impl Transcript {
    /// An empty one.
    pub(crate) fn new() -> Result<Self> {
        let file = tempfile::Builder::new().prefix("loop-to-mcp-").suffix(".jsonl").tempfile();
        let file =
            file.context("cannot make a transcript for hooks; set TMPDIR to another folder")?;
        Ok(Self { file: file.into_temp_path(), session_id: Uuid::new_v4().into() })
    }

    /// From now on it is another conversation's.
    pub(crate) fn renew(&self) {
        *self.session_id.lock().unwrap_or_else(PoisonError::into_inner) = Uuid::new_v4();
    }

    /// Makes `history` its content.
    pub(crate) fn write(&self, history: &[Message]) -> Result<()> {
        let (id, mut lines) = (self.session_id(), String::new());
        for message in history {
            let (role, content) = role_and_content(message);
            let message = json!({"role": role, "content": content});
            lines += &format!("{}\n", json!({"type": role, "sessionId": id, "message": message}));
        }
        disk::write_private(&self.file, lines.as_bytes()).context("cannot write the transcript")
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file
    }

    pub(crate) fn session_id(&self) -> String {
        self.session_id.lock().unwrap_or_else(PoisonError::into_inner).to_string()
    }
}

fn role_and_content(message: &Message) -> (&'static str, Value) {
    let call = |call: &ToolCall| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments});
    let result = |ToolResult { call_id, output }: &ToolResult| {
        let (text, is_error) = (output.text(), output.is_error());
        json!({"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": is_error})
    };
    match message {
        Message::User(marked) => ("user", json!(Prompt::from_marked(marked).to_string())),
        Message::Results(results) => ("user", results.iter().map(result).collect()),
        Message::Assistant(reply) => {
            let text =
                (!reply.text.is_empty()).then(|| json!({"type": "text", "text": reply.text}));
            ("assistant", text.into_iter().chain(reply.calls.iter().map(call)).collect())
        }
    }
}
