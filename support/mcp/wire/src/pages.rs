//! A tool list may be too long, repeat itself, or hold tools that are not meant for a model.

use std::{collections::HashSet, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use models::ToolSpec;
use rmcp::ServiceError;
use rmcp::model::{ErrorCode, ListToolsResult, Tool};
use serde_json::Value;

use crate::Cursors;

const TOOL_LIMIT: usize = 2000;
const BYTE_LIMIT: usize = 2 * 1024 * 1024;
const DESCRIPTION_LIMIT: usize = 4096;

/// A server's whole tool list.
#[derive(Debug, Default)]
pub struct Listing {
    /// The tools, under the server's own names.
    pub tools: Vec<ToolSpec>,
    /// How long the list may be trusted, if the server said.
    pub ttl: Option<Duration>,
}

/// What one reading of a tool list has met so far.
#[derive(Default)]
pub struct Pages<'a> {
    server: &'a str,
    cursors: Cursors,
    names: HashSet<String>,
    bytes: usize,
    ttl: Option<Duration>,
}

impl<'a> Pages<'a> {
    /// Starts at the first page of the list of `server`.
    pub fn new(server: &'a str) -> Self {
        let cursors = Cursors::new(format!("the tool list of `{server}`"));
        Self { server, cursors, ..Self::default() }
    }

    /// Makes a reply to `tools/list` safe to use. The page that comes back holds only new tools
    /// that are for the model, and has no `next_cursor` if the list would never end.
    pub fn vet(&mut self, reply: Result<ListToolsResult, ServiceError>) -> Result<ListToolsResult> {
        match reply {
            Ok(page) => Ok(self.trim(page)),
            Err(error) => self.failed(error).map(|()| ListToolsResult::default()),
        }
    }

    /// These tools, to be trusted for as long as the shortest-lived of their pages.
    pub fn listing(&self, tools: Vec<ToolSpec>) -> Listing {
        Listing { tools, ttl: self.ttl }
    }

    /// Takes in a request that failed. A server that refuses its own cursor keeps its earlier
    /// pages, and one that has never heard of tools has none.
    fn failed(&self, error: ServiceError) -> Result<()> {
        match error {
            ServiceError::McpError(error)
                if !self.cursors.is_on_first_page()
                    || error.code == ErrorCode::METHOD_NOT_FOUND =>
            {
                let why = disk::clip(&error.message, 500);
                terminal::warn(format!("the tool list of `{}` ends early: {why}", self.server));
                Ok(())
            }
            other => Err(other).context("cannot list its tools"),
        }
    }

    fn trim(&mut self, mut page: ListToolsResult) -> ListToolsResult {
        self.ttl = self.ttl.into_iter().chain(page.ttl_ms.map(Duration::from_millis)).min();
        let mut repeated = Vec::new();
        for mut tool in std::mem::take(&mut page.tools).into_iter().filter(is_for_the_model) {
            if !self.names.insert(tool.name.to_string()) {
                repeated.push(tool.name);
                continue;
            }
            self.bytes += bound(&mut tool);
            let limit = if self.names.len() > TOOL_LIMIT {
                format!("{TOOL_LIMIT} tools")
            } else if self.bytes > BYTE_LIMIT {
                format!("{} MiB", BYTE_LIMIT >> 20)
            } else {
                page.tools.push(tool);
                continue;
            };
            let (server, first) = (self.server, disk::head(&tool.name, 100));
            terminal::warn(format!(
                "the tool list of `{server}` is cut off at the limit of {limit}: \
                 `{first}` and all after it are left out"
            ));
            page.next_cursor = None;
            break;
        }
        // A page that is repeated whole is the cursor's fault, and `follow` says so.
        if !repeated.is_empty() && !page.tools.is_empty() {
            let names = disk::clip(&repeated.join(", "), 500).into_owned();
            let what = format!("lists a name twice, and the first counts: {names}");
            crate::mended(self.server, crate::MendKind::DroppedItem, &what);
        }
        page.next_cursor = self.cursors.follow(page.next_cursor.take());
        page
    }
}

/// A server with a user interface (MCP Apps, or OpenAI's Apps SDK) may keep tools for its buttons.
fn is_for_the_model(tool: &Tool) -> bool {
    let Some(meta) = &tool.meta else { return true };
    let seen_by_model = match meta.0.get("ui").map(|ui| &ui["visibility"]) {
        None | Some(Value::Null) => true,
        Some(Value::Array(audience)) => audience.iter().any(|who| who == "model"),
        Some(who) => who == "model",
    };
    seen_by_model && meta.0.get("openai/visibility").is_none_or(|it| it != "private")
}

/// Clips the description, and returns the tool's size. Inlining references can make a schema far
/// larger, so that is the size that counts.
fn bound(tool: &mut Tool) -> usize {
    let description = disk::clip(tool.description.as_deref().unwrap_or(""), DESCRIPTION_LIMIT);
    let size = tool.name.len() + description.len();
    tool.description = Some(description.into_owned().into());

    let sent = tool.schema_as_json_value();
    let schema = models::portable_schema(sent.clone()).unwrap_or(sent);
    let size = size + schema.to_string().len();
    if let Value::Object(schema) = schema {
        tool.input_schema = Arc::new(schema);
    }
    size
}
