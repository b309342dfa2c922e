//! The one tool. It has two halves: a description for the model, and a function for the host.

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use models::{Output, ToolCall, ToolResult, ToolSpec};
use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{Toolbox, Workspace};

/// The most bytes of text that one call may hand to the model.
pub const OUTPUT_LIMIT: usize = 50_000;

/// A toolbox that holds `read_file` and nothing else.
pub struct ReadFile(pub Workspace);

#[derive(Deserialize)]
struct Args {
    path: String,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[async_trait]
impl Toolbox for ReadFile {
    async fn list(&self) -> Vec<ToolSpec> {
        vec![ToolSpec {
            name: "read_file".into(),
            description: "Read a text file.".into(),
            // This says again what `Args` says, and nothing checks that the two agree.
            input_schema: json!({
                "type": "object",
                "properties": {
                    "path": {"type": "string"},
                    "offset": {"type": "integer", "description": "First line, from 1"},
                    "limit": {"type": "integer", "description": "How many lines"},
                },
                "required": ["path"],
            }),
        }]
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        let answer = |call: &ToolCall| {
            if stop.is_cancelled() {
                return call.answer(Output::not_run());
            }
            call.answer(match self.try_call(call) {
                Ok(text) => Output::ok(text),
                Err(error) => Output::error(format!("{error:#}")),
            })
        };
        calls.iter().map(answer).collect()
    }
}

impl ReadFile {
    /// The model may have made up the name or the arguments, so both are checked.
    fn try_call(&self, call: &ToolCall) -> Result<String> {
        ensure!(call.name == "read_file", "there is no tool `{}`; use read_file", call.name);
        let args = Args::deserialize(&call.arguments).context("wrong arguments for read_file")?;
        read_file(&self.0, &args.path, args.offset, args.limit)
    }
}

/// Reads up to `limit` lines from line `offset` on. If there is more, it says where to go on.
pub fn read_file(
    workspace: &Workspace,
    path: &str,
    offset: Option<usize>,
    limit: Option<usize>,
) -> Result<String> {
    read_file_as(workspace, path, offset, limit, None)
}

/// The same, for s02, whose model may name the file's `encoding`.
pub fn read_file_as(
    workspace: &Workspace,
    path: &str,
    offset: Option<usize>,
    limit: Option<usize>,
    encoding: Option<&str>,
) -> Result<String> {
    // Real models often send 0 to mean "from the start" or "no limit".
    let first_line = offset.unwrap_or(1).max(1);
    let max_lines = limit.filter(|&lines| lines > 0).unwrap_or(usize::MAX);
    let room = OUTPUT_LIMIT - 200; // The rest is for notices, such as the one below.

    let page = disk::read_page(&workspace.resolve(path)?, encoding, first_line, max_lines, room)
        .with_context(|| format!("cannot read {path}"))?;

    Ok(match page.next_line {
        Some(next) => format!(
            "{}[The file goes on: read from offset {next}. A call returns at most {OUTPUT_LIMIT} bytes.]",
            page.text
        ),
        None if page.text.is_empty() => "[The file is empty.]".into(),
        None => page.text,
    })
}
