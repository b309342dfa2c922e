//! A tool list comes in pages. Some servers repeat a page, and some never reach the last.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use models::ToolSpec;
use rmcp::ServiceError;
use rmcp::model::{ListToolsResult, PaginatedRequestParams};
use serde_json::Value;

const PAGE_LIMIT: usize = 256;
const TOOL_LIMIT: usize = 2000;
const BYTE_LIMIT: usize = 2 * 1024 * 1024;
const DESCRIPTION_LIMIT: usize = 4096;

/// A server's whole tool list.
#[derive(Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The tools, under the server's own names.
    pub tools: Vec<ToolSpec>,
    /// How long the list may be trusted, if the server said.
    pub ttl: Option<Duration>,
}

/// A tool list that is being read.
#[derive(Default)]
pub struct Pages<'a> {
    server: &'a str,
    tools: IndexMap<String, ToolSpec>,
    bytes: usize,
    ttl: Option<Duration>,
    cursors: HashSet<String>,
    next: Option<PaginatedRequestParams>,
}

impl<'a> Pages<'a> {
    /// Starts at the first page of the list of `server`.
    pub fn new(server: &'a str) -> Self {
        Self { server, next: Some(PaginatedRequestParams::default()), ..Self::default() }
    }

    /// What to ask for next, until the list has ended, repeated itself or grown too long.
    pub fn next_request(&mut self) -> Option<PaginatedRequestParams> {
        self.next.take()
    }

    /// Takes in a page.
    pub fn add(&mut self, page: ListToolsResult) {
        self.ttl = self.ttl.into_iter().chain(page.ttl_ms.map(Duration::from_millis)).min();
        for tool in page.tools {
            let description =
                disk::clip(tool.description.as_deref().unwrap_or(""), DESCRIPTION_LIMIT);
            // Inlining references can make a schema far larger, so that is the size that counts.
            let sent = Value::Object((*tool.input_schema).clone());
            let input_schema = models::portable_schema(sent.clone()).unwrap_or(sent);
            self.bytes += tool.name.len() + description.len() + input_schema.to_string().len();
            if self.tools.len() == TOOL_LIMIT {
                return self.cut(&format!("{TOOL_LIMIT} tools"));
            } else if self.bytes > BYTE_LIMIT {
                return self.cut(&format!("{} MiB", BYTE_LIMIT >> 20));
            }
            let spec =
                ToolSpec { name: tool.name.into(), description: description.into(), input_schema };
            self.tools.entry(spec.name.clone()).or_insert(spec);
        }

        let Some(cursor) = page.next_cursor else { return };
        self.bytes += cursor.len();
        if self.cursors.len() + 1 == PAGE_LIMIT {
            self.cut(&format!("{PAGE_LIMIT} pages"));
        } else if self.bytes > BYTE_LIMIT {
            self.cut(&format!("{} MiB", BYTE_LIMIT >> 20));
        } else if self.cursors.insert(cursor.clone()) {
            self.next = Some(PaginatedRequestParams::default().with_cursor(Some(cursor)));
        }
    }

    /// Takes in a request that failed. A server that refuses its own cursor keeps its earlier pages.
    pub fn failed(&self, error: ServiceError) -> Result<()> {
        match error {
            ServiceError::McpError(error) if !self.cursors.is_empty() => {
                let why = disk::clip(&error.message, 500);
                terminal::warn(format!("the tool list of `{}` ends early: {why}", self.server));
                Ok(())
            }
            other => Err(other).context("cannot list its tools"),
        }
    }

    /// The tools, each once, in the order that they came.
    pub fn finish(self) -> Listing {
        Listing { tools: self.tools.into_values().collect(), ttl: self.ttl }
    }

    fn cut(&self, limit: &str) {
        terminal::warn(format!(
            "the tool list of `{}` is cut off at the limit of {limit}",
            self.server
        ));
    }
}
