//! **Layer 6: integration.** How does all that reach the loop?
//!
//! Through s19's `Client` trait, and no other way. The router cannot tell a `Server` from s19's
//! plain client, so the pool, the gate, the standard result and the loop are all as they were.
//!
//! - This file: that one `impl`.
//! - `host.rs`: all the servers together, and reloading them.

mod host;

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use models::{Output, Status, ToolSpec};
use rmcp::model::{CallToolRequestParams, JsonObject};
use s19_mcp::{Client, to_output};

pub use self::host::{Host, Reloaded};
use crate::{Server, layer3_state::Failure};

#[async_trait]
impl Client for Server {
    fn name(&self) -> &str {
        Server::name(self)
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        Server::tools(self).await
    }

    /// A crash, a missing login and a timeout all end as what the loop knows: a result.
    async fn call_tool(&self, tool: &str, arguments: JsonObject) -> Output {
        self.call(tool, arguments).await.unwrap_or_else(|error| {
            let status = error.downcast_ref().map_or(Status::Error, |it: &Failure| it.status);
            Output::new(status, format!("{error:#}"))
        })
    }
}

impl Server {
    async fn call(&self, tool: &str, arguments: JsonObject) -> Result<Output> {
        if let Some(outcome) = self.run_resource_tool(tool, &arguments).await {
            return outcome;
        }
        let call = &CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result =
            self.request(|client| async move { client.service().call_tool(call.clone()).await });
        Ok(to_output(result.await?))
    }
}
