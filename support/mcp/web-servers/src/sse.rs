//! HTTP+SSE, from 2024. The client holds one GET open and hears everything there. The first event
//! names a second URL, to which it posts whatever it has to say.

use std::{collections::HashMap, future::ready};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use hyper::{
    Method, StatusCode,
    header::{ALLOW, CONTENT_TYPE},
};
use rmcp::{
    RoleServer, ServerHandler, ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    service::DynService,
};
use serde_json::json;
use sse_stream::SseBody;
use tokio::sync::{Mutex, mpsc};
use tokio_util::sync::{CancellationToken, DropGuard, PollSender};

use crate::{
    Era,
    era::InEra,
    http::{self, Fields, Request, Response, Transport},
};

const QUEUED_MESSAGES: usize = 64;

/// Boxed, so that this transport is compiled once, and not for each server.
type AnyServer = Box<dyn DynService<RoleServer>>;

pub(crate) struct Sse {
    make: Box<dyn Fn(Era) -> AnyServer + Send + Sync>,
    sessions: Mutex<HashMap<String, Session>>,
}

struct Session {
    to_server: mpsc::Sender<ClientJsonRpcMessage>,
    _ends_it: DropGuard,
}

impl Sse {
    pub(crate) fn new<S: ServerHandler>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        let make = move |era| InEra { server: make(), era }.into_dyn();
        Self { make: Box::new(make), sessions: Mutex::default() }
    }

    async fn open(&self, era: Era) -> Response {
        let (to_server, mut posted) = mpsc::channel(QUEUED_MESSAGES);
        let (to_client, mut said) = mpsc::channel::<ServerJsonRpcMessage>(QUEUED_MESSAGES);
        let ended = CancellationToken::new();

        let id = http::random_id();
        let mut sessions = self.sessions.lock().await;
        sessions.retain(|_, session| !session.to_server.is_closed());
        sessions.insert(id.clone(), Session { to_server, _ends_it: ended.clone().drop_guard() });

        // To `rmcp`, a transport is a sink and a stream of messages.
        let outgoing = futures_util::SinkExt::sink_map_err(PollSender::new(to_client), |_| {
            std::io::Error::from(std::io::ErrorKind::BrokenPipe)
        });
        let pipes = (outgoing, stream::poll_fn(move |cx| posted.poll_recv(cx)));
        let serving = (self.make)(era).serve_with_ct(pipes, ended.clone());
        tokio::spawn(async { serving.await.ok()?.waiting().await.ok() });

        // The stream owns this guard, so a client that hangs up ends its session.
        let connected = ended.clone().drop_guard();
        let messages = stream::poll_fn(move |cx| {
            let _ = &connected;
            said.poll_recv(cx)
        });
        let event = |name, data: String| sse_stream::Sse::default().event(name).data(data);
        let events = stream::once(ready(event("endpoint", format!("/messages?id={id}"))))
            .chain(messages.map(move |message| event("message", json!(message).to_string())))
            .take_until(ended.cancelled_owned());
        let response = Response::new(BodyExt::boxed(SseBody::new(events.map(Ok))));
        http::with_header(response, CONTENT_TYPE, "text/event-stream")
    }

    async fn deliver(&self, request: &Request) -> Response {
        let Ok(message) = serde_json::from_slice(request.body()) else {
            return http::text(StatusCode::BAD_REQUEST, "The body is not a JSON-RPC message.");
        };
        let query = Fields::of_query(request);
        let to_server =
            self.sessions.lock().await.get(query.get("id")).map(|s| s.to_server.clone());
        match to_server {
            Some(to_server) if to_server.send(message).await.is_ok() => {
                http::text(StatusCode::ACCEPTED, "")
            }
            _ => http::text(StatusCode::NOT_FOUND, "No such session. Open /sse again."),
        }
    }
}

#[async_trait]
impl Transport for Sse {
    fn path(&self) -> &'static str {
        "/sse"
    }

    async fn answer(&self, request: Request, era: Era) -> Response {
        match (request.method(), request.uri().path()) {
            (&Method::GET, "/sse") => self.open(era).await,
            (&Method::POST, "/messages") => self.deliver(&request).await,
            (_, "/sse") => {
                let refusal = http::text(StatusCode::METHOD_NOT_ALLOWED, "Only GET.");
                http::with_header(refusal, ALLOW, "GET")
            }
            _ => http::not_found(),
        }
    }

    async fn expire_sessions(&self) {
        self.sessions.lock().await.clear();
    }
}
