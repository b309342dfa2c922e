//! Streamable HTTP: one path, and a POST for each message. `rmcp` does the work.

use std::sync::Arc;

use async_trait::async_trait;
use http_body_util::Full;
use hyper::{Method, StatusCode, header::ALLOW};
use rmcp::{
    ErrorData, ServerHandler,
    model::{ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage},
    transport::streamable_http_server::{
        SessionManager, StreamableHttpServerConfig, StreamableHttpService,
        session::local::LocalSessionManager,
    },
};
use serde_json::json;
use tokio_util::sync::DropGuard;

use crate::{
    Era,
    http::{self, Request, Response, Transport},
};

pub(crate) struct Streamable<S> {
    service: StreamableHttpService<S, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    _ends_sessions: DropGuard,
}

impl<S: ServerHandler> Streamable<S> {
    pub(crate) fn new(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        let sessions = Arc::<LocalSessionManager>::default();
        let config = StreamableHttpServerConfig::default();
        Self {
            _ends_sessions: config.cancellation_token.clone().drop_guard(),
            service: StreamableHttpService::new(move || Ok(make()), sessions.clone(), config),
            sessions,
        }
    }
}

#[async_trait]
impl<S: ServerHandler> Transport for Streamable<S> {
    fn path(&self) -> &'static str {
        "/mcp"
    }

    async fn answer(&self, request: Request, era: Era) -> Response {
        if request.uri().path() != self.path() {
            return http::not_found();
        }
        match refuse_other_era(&request, era) {
            Some(refusal) => refusal,
            None => self.service.handle(request.map(Full::new)).await,
        }
    }

    async fn expire_sessions(&self) {
        let ids: Vec<_> = self.sessions.sessions.read().await.keys().cloned().collect();
        for id in ids {
            self.sessions.close_session(&id).await.ok();
        }
    }
}

/// Both eras say 400. A client tells them apart by the body: only a modern server names versions.
fn refuse_other_era(request: &Request, era: Era) -> Option<Response> {
    let handshake = match serde_json::from_slice(request.body()) {
        Ok(ClientJsonRpcMessage::Request(message)) => match message.request {
            ClientRequest::InitializeRequest(initialize) => Some((message.id, initialize.params)),
            _ => None,
        },
        _ => None,
    };
    match (era, handshake) {
        (Era::Legacy, None) if http::header(request, "mcp-session-id").is_none() => {
            Some(http::text(StatusCode::BAD_REQUEST, "No session. Start with initialize."))
        }
        (Era::Modern, Some((id, asked))) => {
            let spoken = era.versions();
            let error = ErrorData::unsupported_protocol_version(asked.protocol_version, &spoken);
            let body = json!(ServerJsonRpcMessage::error(error, Some(id)));
            Some(http::json(StatusCode::BAD_REQUEST, &body))
        }
        (Era::Modern, None) if request.method() != Method::POST => {
            let refusal = http::text(StatusCode::METHOD_NOT_ALLOWED, "Only POST.");
            Some(http::with_header(refusal, ALLOW, "POST"))
        }
        _ => None,
    }
}
