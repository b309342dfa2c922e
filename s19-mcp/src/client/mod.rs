//! `MCPClient`: the host's end of one connection to one server. It knows nothing of models.

mod parts;

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use models::{Output, Status, ToolSpec};
use rmcp::model::{CallToolRequestParams, ClientConfig, Implementation, JsonObject};
use rmcp::service::RunningService;
use rmcp::{ClientHandler, RoleClient};
use tokio::{sync::Mutex, time::timeout};
use wire::{Changed, Child, Listing, Pages};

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
    changed: Changed,
}

impl MCPClient {
    /// Starts a server, greets it and asks for its tools.
    pub async fn connect(name: &str, launch: &config::Stdio, timeouts: Timeouts) -> Result<Self> {
        let mut hello = ClientConfig::default();
        hello.client_info = Implementation::new("loop-to-mcp", env!("CARGO_PKG_VERSION"));

        let child = Child::new(name, launch)?;
        let start = async {
            let client = Self::over(name, hello, || async { child.dial() }, timeouts).await?;
            *client.tools.lock().await = client.list_tools().await?.tools.into();
            Ok(client)
        };
        let client = child.within(timeouts.connect, start).await?;
        Ok(Self { child: Some(child), ..client })
    }
}

impl<H: ClientHandler + Clone> MCPClient<H> {
    /// Asks the server what it offers. The names are the server's own, with no prefix.
    pub async fn list_tools(&self) -> Result<Listing> {
        let mut pages = Pages::new(&self.name);
        let offers_tools =
            self.service.peer_info().is_some_and(|it| it.capabilities.tools.is_some());
        while offers_tools && let Some(request) = pages.next_request() {
            match self.service.list_tools(Some(request)).await {
                Ok(page) => pages.add(page),
                Err(error) => pages.failed(error)?,
            }
        }
        Ok(pages.finish())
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
impl Client for MCPClient {
    fn name(&self) -> &str {
        &self.name
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        let mut tools = self.tools.lock().await;
        if self.take_changed() {
            let listing = timeout(self.timeouts.connect, self.list_tools()).await;
            match listing.unwrap_or_else(|_| Err(anyhow!("no answer (--connect-timeout)"))) {
                Ok(listing) => *tools = listing.tools.into(),
                Err(why) => {
                    terminal::warn(format!("server `{}` keeps its old tools: {why:#}", self.name))
                }
            }
        }
        tools.clone()
    }

    async fn call_tool(&self, tool: &str, arguments: JsonObject) -> Output {
        MCPClient::call_tool(self, tool, arguments).await
    }
}
