//! The parts that `connect`, `list_tools` and `call_tool` are made of, for a host that wants more.

use anyhow::Result;
use futures_util::future::BoxFuture;
use rmcp::model::{ClientConfig, JsonObject};
use rmcp::{
    ClientHandler, RoleClient, ServiceError, service::RunningService, transport::Transport,
};
use tokio::sync::Mutex;
use wire::{Changed, Child, Wire};

use super::{MCPClient, Timeouts, signs::Signs};
use crate::edges::{eras, undeclared};

impl MCPClient {
    /// Starts `child`, and greets it over its stdin and stdout.
    ///
    /// It is boxed, so that `rmcp`'s client is compiled here once, and not in each caller's crate.
    pub(super) fn greet<'a>(
        name: &'a str,
        hello: ClientConfig,
        child: &'a Child,
        timeouts: Timeouts,
    ) -> BoxFuture<'a, Result<Self>> {
        Box::pin(Self::over(name, hello, || async { child.dial() }, timeouts))
    }
}

impl<H: ClientHandler + Clone> MCPClient<H> {
    /// Greets a server over any transport, in whichever era it speaks. Lists nothing yet.
    ///
    /// `dial` may be called twice; see `eras.rs`.
    pub async fn over<T: Transport<RoleClient> + 'static, Dial: Future<Output = Result<T>>>(
        name: &str,
        handler: H,
        dial: impl Fn() -> Dial,
        timeouts: Timeouts,
    ) -> Result<Self> {
        let changed = Changed::default();
        let watched = || async { Ok(Wire::new(name, dial().await?, changed.clone())) };
        let service = eras::greet(handler, watched).await?;
        undeclared::point_out(name, &service);
        Ok(Self {
            name: name.into(),
            service,
            timeouts,
            child: None,
            tools: Mutex::default(),
            readers: Default::default(),
            changed: Signs { notice: changed, expiry: Default::default() },
        })
    }

    /// Like `over`, with a child process as the transport, and within `timeouts.connect`.
    pub async fn over_stdio(
        name: &str,
        handler: H,
        launch: &config::Stdio,
        timeouts: Timeouts,
    ) -> Result<Self> {
        let child = Child::new(name, launch)?;
        let start = Self::over(name, handler, || async { child.dial() }, timeouts);
        let client = child.within(timeouts.connect, start).await?;
        Ok(Self { child: Some(child), ..client })
    }

    /// The `rmcp` connection itself.
    pub fn service(&self) -> &RunningService<RoleClient, H> {
        &self.service
    }

    /// Tells our own `files` server whose call this is. Any other gets the arguments as they are.
    pub fn sign(&self, arguments: JsonObject) -> JsonObject {
        let greeting = self.service.peer_info();
        self.readers.sign(greeting.as_ref().and_then(|it| it.server_info.as_ref()), arguments)
    }

    /// Whether the server's greeting gives reason to ask for its tools.
    pub(super) fn offers_tools(&self) -> bool {
        undeclared::is_worth_asking(&self.service)
    }

    /// A failed request, in words that name the server.
    pub(super) async fn explain(&self, error: &ServiceError) -> String {
        let name = &self.name;
        terminal::mask(&match error {
            ServiceError::McpError(error) => {
                let data = error.data.as_ref().map(|data| format!(" ({data})")).unwrap_or_default();
                format!("server `{name}` failed the call: {}{data}", error.message)
            }
            ServiceError::TransportClosed | ServiceError::TransportSend(_)
                if self.child.is_some() =>
            {
                format!("server `{name}` has stopped{}", self.last_words().await)
            }
            ServiceError::UnexpectedResponse => {
                format!("server `{name}` gave a reply of the wrong kind")
            }
            other => format!("server `{name}` failed the call: {other}"),
        })
    }

    /// How the server's process ended and the end of its stderr, ready to add to a message.
    pub async fn last_words(&self) -> String {
        match &self.child {
            Some(child) => child.last_words().await,
            None => String::new(),
        }
    }
}
