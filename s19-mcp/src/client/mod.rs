//! `MCPClient`: the host's end of one connection to one server. It knows nothing of models.

mod freshness;
mod parts;
mod signs;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use async_trait::async_trait;
use models::{Output, Status, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, ClientConfig, Implementation, JsonObject, PaginatedRequestParams,
};
use rmcp::service::RunningService;
use rmcp::{ClientHandler, RoleClient};
use tokio::{sync::Mutex, time::timeout};
use wire::{Child, Deadline, Listing, Pages};

use crate::{Client, to_output};

/// How long to wait for a server. `rmcp` alone would wait for ever.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For starting it, greeting it and listing its tools, all together.
    pub connect: Duration,
    /// For one call.
    pub call: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { connect: Duration::from_secs(30), call: Duration::from_secs(120) }
    }
}

/// A connection to exactly one server.
///
/// `H` answers what the server asks of us. The default only says who we are.
pub struct MCPClient<H: ClientHandler = ClientConfig> {
    name: String,
    service: RunningService<RoleClient, H>,
    timeouts: Timeouts,
    child: Option<Child>,
    tools: Mutex<Arc<[ToolSpec]>>,
    readers: wire::Readers,
    changed: signs::Signs,
}

impl MCPClient {
    /// Starts a server, greets it and asks for its tools.
    pub async fn connect(name: &str, launch: &config::Stdio, timeouts: Timeouts) -> Result<Self> {
        let mut hello = ClientConfig::default();
        hello.client_info = Implementation::new("loop-to-mcp", env!("CARGO_PKG_VERSION"));

        let child = Child::new(name, launch)?;
        let deadline = Deadline::new(&child, timeouts.connect);
        let client = deadline.within(Self::greet(name, hello, &child, timeouts)).await?;
        let listing = deadline.within(client.list_tools()).await?;

        Ok(Self { child: Some(child), tools: Mutex::new(listing.tools.into()), ..client })
    }
}

impl<H: ClientHandler + Clone> MCPClient<H> {
    /// Asks the server what it offers, page by page. The names are its own, with no prefix.
    pub async fn list_tools(&self) -> Result<Listing> {
        if !self.offers_tools() {
            return Ok(Listing::default());
        }
        let mut pages = Pages::new(&self.name);
        let (mut tools, mut cursor) = (Vec::new(), None);
        loop {
            let request = PaginatedRequestParams::default().with_cursor(cursor);
            let page = pages.vet(self.service.list_tools(Some(request)).await)?;

            // The same three facts that s01 sent to a model.
            tools.extend(page.tools.into_iter().map(|tool| ToolSpec {
                input_schema: tool.schema_as_json_value(),
                description: tool.description.unwrap_or_default().into(),
                name: tool.name.into(),
            }));

            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(pages.listing(tools));
            }
        }
    }

    /// Calls a tool by the server's name for it. Whatever goes wrong becomes an `Output`.
    pub async fn call_tool(&self, tool: &str, arguments: JsonObject) -> Output {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);

        // When the timeout drops the call, `rmcp` tells the server that it was cancelled.
        match timeout(self.timeouts.call, self.service.call_tool(request)).await {
            Ok(Ok(result)) => to_output(result),
            Ok(Err(error)) => Output::error(self.explain(&error).await),
            Err(_) => {
                let (limit, last_words) = (self.timeouts.call, self.last_words().await);
                let text = format!("gave no answer within {limit:?} (--call-timeout){last_words}");
                Output::new(Status::Timeout, format!("server `{}` {text}", self.name))
            }
        }
    }

    /// Ends the connection, and the server's process with it.
    pub async fn close(&self) {
        self.service.cancellation_token().cancel();
        if let Some(child) = &self.child {
            child.stop().await;
        }
    }
}

#[async_trait]
impl<H: ClientHandler + Clone> Client for MCPClient<H> {
    fn name(&self) -> &str {
        &self.name
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        self.latest_tools().await
    }

    async fn call_tool(&self, tool: &str, arguments: JsonObject) -> Output {
        MCPClient::call_tool(self, tool, self.sign(arguments)).await
    }

    fn instructions(&self) -> Option<String> {
        self.service.peer_info()?.instructions.clone()
    }
}
