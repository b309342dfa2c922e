//! An MCP server at a URL: choose a transport, say who may come in, and start it.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use hyper::StatusCode;
use rmcp::ServerHandler;
use serde_json::json;

use crate::{
    Authority, Era,
    http::{self, Listener, Request, Response, Routes, Transport},
    oauth::Guard,
    sse::Sse,
    streamable::Streamable,
};

/// A server that has not started yet.
#[must_use]
pub struct Site {
    transport: Box<dyn Transport>,
    era: Era,
    headers: Vec<(String, String)>,
    authority: Option<Authority>,
    tool_scopes: Vec<(String, String)>,
}

impl Site {
    /// Streamable HTTP, at `/mcp`. `make` runs for each session, and for each request that has
    /// none, so whatever the server must remember has to be shared between the ones it makes.
    pub fn streamable<S: ServerHandler>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::new(Box::new(Streamable::new(make)), Era::Both)
    }

    /// The older HTTP+SSE transport, at `/sse`, in the era that it belongs to.
    pub fn sse<S: ServerHandler>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::new(Box::new(Sse::new(make)), Era::Legacy)
    }

    fn new(transport: Box<dyn Transport>, era: Era) -> Self {
        Self { transport, era, headers: Vec::new(), authority: None, tool_scopes: Vec::new() }
    }

    /// Speaks only this era.
    pub fn era(self, era: Era) -> Self {
        Self { era, ..self }
    }

    /// Answers 401 to a request without this header, as a server with a fixed key does.
    pub fn require_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Answers 401 to a request without a token from `authority` for the scope `read`.
    pub fn oauth(self, authority: &Authority) -> Self {
        Self { authority: Some(authority.clone()), ..self }
    }

    /// Under [`Site::oauth`], answers 403 to a call of `tool` whose token lacks `scope`.
    pub fn scope_for(mut self, tool: &str, scope: &str) -> Self {
        self.tool_scopes.push((tool.into(), scope.into()));
        self
    }

    /// Starts listening.
    pub async fn start(self) -> Result<Running> {
        let (socket, port) = http::bind(0).await?;
        let Self { transport, era, headers, authority, tool_scopes } = self;
        let origin = format!("http://127.0.0.1:{port}");
        let path = transport.path();
        let guard = authority.map(|authority| Guard::new(authority, &origin, path, tool_scopes));
        let door = Arc::new(Door { transport, era, headers, guard });
        let listener = Some(Listener::start(socket, door.clone()));
        Ok(Running { url: origin + path, port, door, listener })
    }
}

/// What a request passes on its way to the transport.
struct Door {
    transport: Box<dyn Transport>,
    era: Era,
    headers: Vec<(String, String)>,
    guard: Option<Guard>,
}

#[async_trait]
impl Routes for Door {
    async fn answer(&self, mut request: Request) -> Response {
        for (name, value) in &self.headers {
            if http::header(&request, name) != Some(value) {
                let why = format!("The {name} header is missing or wrong.");
                return http::text(StatusCode::UNAUTHORIZED, &why);
            }
        }
        // First, so that the guard reads the same request as the server.
        match wire::from_host(request.body()) {
            Ok(mended) => *request.body_mut() = mended.into(),
            Err(refusal) => return http::json(StatusCode::BAD_REQUEST, &json!(refusal)),
        }
        match self.guard.as_ref().and_then(|guard| guard.intercept(&request)) {
            Some(response) => response,
            None => self.transport.answer(request, self.era).await,
        }
    }
}

/// A server that has started. Dropping it stops it.
pub struct Running {
    url: String,
    port: u16,
    door: Arc<Door>,
    listener: Option<Listener>,
}

impl Running {
    /// What to write as `url` in a config.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Forgets every session: its streams end, and its next request gets a 404.
    pub async fn expire_sessions(&self) {
        self.door.transport.expire_sessions().await;
    }

    /// Goes down as if it had crashed: connections are cut, and sessions are lost.
    pub async fn stop(&mut self) {
        if let Some(listener) = self.listener.take() {
            listener.stop().await;
        }
        self.expire_sessions().await;
    }

    /// Stops, if it has not, and comes back at the same URL.
    pub async fn restart(&mut self) -> Result<()> {
        self.stop().await;
        let (socket, _) = http::bind(self.port).await?;
        self.listener = Some(Listener::start(socket, self.door.clone()));
        Ok(())
    }
}
