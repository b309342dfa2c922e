//! The history, in a file for a hook to read: one line of JSON for each message, with the
//! content in Anthropic's blocks, as in Claude Code's own transcripts.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use models::{Message, Prompt, ToolCall, ToolResult};
use serde_json::{Value, json};
use tempfile::TempPath;
use uuid::Uuid;

/// A temporary file that only the user can read. It is removed on drop.
#[derive(Debug)]
pub(crate) struct Transcript {
    file: TempPath,
    conversation: Mutex<Conversation>,
}

#[derive(Debug)]
struct Conversation {
    id: String,
    /// How many of its messages the file has.
    written: usize,
}

impl Conversation {
    fn new(name: Option<&str>) -> Self {
        Self { id: name.map_or_else(|| Uuid::new_v4().to_string(), String::from), written: 0 }
    }
}

impl Transcript {
    /// An empty one.
    pub(crate) fn new() -> Result<Self> {
        let file = tempfile::Builder::new().prefix("loop-to-mcp-").suffix(".jsonl").tempfile();
        let file =
            file.context("cannot make a transcript for hooks; set TMPDIR to another folder")?;
        Ok(Self { file: file.into_temp_path(), conversation: Conversation::new(None).into() })
    }

    /// From now on it is another conversation's, which has this `name` if it is kept.
    pub(crate) fn renew(&self, name: Option<&str>) {
        *self.conversation() = Conversation::new(name);
    }

    /// Adds what is new in `history`, which only grows.
    pub(crate) fn write(&self, history: &[Message]) -> Result<()> {
        let mut conversation = self.conversation();
        // After a failure, it is written afresh.
        let written = std::mem::take(&mut conversation.written);
        let (id, mut lines) = (&conversation.id, String::new());
        for message in history.iter().skip(written) {
            let (role, content) = role_and_content(message);
            let message = json!({"role": role, "content": content});
            lines += &format!("{}\n", json!({"type": role, "sessionId": id, "message": message}));
        }
        match written {
            0 => disk::write_private(&self.file, lines.as_bytes()),
            _ => self.append(&lines),
        }
        .context("cannot write the transcript")?;
        conversation.written = history.len();
        Ok(())
    }

    fn append(&self, lines: &str) -> Result<()> {
        Ok(OpenOptions::new().append(true).open(&self.file)?.write_all(lines.as_bytes())?)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file
    }

    pub(crate) fn session_id(&self) -> String {
        self.conversation().id.clone()
    }

    fn conversation(&self) -> MutexGuard<'_, Conversation> {
        self.conversation.lock().unwrap_or_else(PoisonError::into_inner)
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
