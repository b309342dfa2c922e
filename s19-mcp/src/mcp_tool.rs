//! A server's tool, in the shape that s02 gave every tool. This is the whole bridge.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use models::{Output, ToolSpec};
use s02_tools::{Effect, Tool};
use serde_json::{Map, Value};

/// What the host needs of a connection to a server.
#[async_trait]
pub trait Client: Send + Sync {
    /// The server's name.
    fn name(&self) -> &str;

    /// Its tools, under its own names for them.
    async fn tools(&self) -> Arc<[ToolSpec]>;

    /// Calls one of them.
    async fn call_tool(&self, tool: &str, arguments: Map<String, Value>) -> Output;

    /// What its greeting said about how to use it.
    fn instructions(&self) -> Option<String> {
        None
    }
}

/// A server's tool, as a `Tool`. It remembers its client and its original name.
pub(crate) struct McpTool {
    pub(crate) name: String,
    pub(crate) client: Arc<dyn Client>,
    pub(crate) original: ToolSpec,
}

#[async_trait]
impl Tool for McpTool {
    /// Any object will do. Checking it is the server's job.
    type Args = Map<String, Value>;

    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.original.description
    }

    fn input_schema(&self) -> Value {
        self.original.input_schema.clone()
    }

    /// A server may hint that a tool only reads. We cannot check that, so we do not repeat it.
    fn effect(&self, _: &Self::Args) -> Effect {
        Effect::Remote { server: self.client.name().into(), tool: self.original.name.clone() }
    }

    async fn run(&self, args: Self::Args) -> Result<Output> {
        Ok(self.client.call_tool(&self.original.name, args).await)
    }
}
