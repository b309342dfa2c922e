//! A small HTTP server on loopback, which can be stopped as abruptly as a real one dies.

use std::{collections::HashMap, convert::Infallible, net::Ipv4Addr, sync::Arc};

use anyhow::{Context, Result};
use async_trait::async_trait;
use http_body_util::{BodyExt, Full, Limited, combinators::BoxBody};
use hyper::{
    StatusCode,
    body::{Bytes, Incoming},
    header::{CONTENT_TYPE, HOST, HeaderName, HeaderValue, ORIGIN},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::{
    net::TcpListener,
    task::{JoinHandle, JoinSet},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::Era;

const MAX_BODY_BYTES: usize = 4 << 20;

/// A request whose body has already arrived, so that a guard can read it and pass it on.
pub(crate) type Request = hyper::Request<Bytes>;
pub(crate) type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

#[async_trait]
pub(crate) trait Routes: Send + Sync + 'static {
    async fn answer(&self, request: Request) -> Response;
}

/// One way to carry MCP over HTTP.
#[async_trait]
pub(crate) trait Transport: Send + Sync {
    /// The path that a client is configured with.
    fn path(&self) -> &'static str;
    async fn answer(&self, request: Request, era: Era) -> Response;
    async fn expire_sessions(&self);
}

/// Binds `port` on loopback, or a free port if it is 0, and says which.
pub(crate) async fn bind(port: u16) -> Result<(TcpListener, u16)> {
    let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    let port = socket.local_addr()?.port();
    Ok((socket, port))
}

pub(crate) struct Listener {
    task: JoinHandle<()>,
    alive: DropGuard,
}

impl Listener {
    pub(crate) fn start(socket: TcpListener, routes: Arc<dyn Routes>) -> Self {
        let stop = CancellationToken::new();
        Self { task: tokio::spawn(accept(socket, routes, stop.clone())), alive: stop.drop_guard() }
    }

    /// Returns when the port is free and every connection is cut.
    pub(crate) async fn stop(self) {
        drop(self.alive);
        self.task.await.ok();
    }
}

async fn accept(socket: TcpListener, routes: Arc<dyn Routes>, stop: CancellationToken) {
    let mut connections = JoinSet::new();
    while let Some(accepted) = stop.run_until_cancelled(socket.accept()).await {
        let Ok((stream, _)) = accepted else { continue };
        // An event is a few bytes, which TCP would otherwise hold back in the hope of more.
        stream.set_nodelay(true).ok();
        let routes = routes.clone();
        let service = service_fn(move |request| receive(request, routes.clone()));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        while connections.try_join_next().is_some() {}
    }
    connections.shutdown().await;
}

async fn receive(request: hyper::Request<Incoming>, routes: Arc<dyn Routes>) -> Result<Response> {
    let (head, body) = request.into_parts();
    // Any web page can make a browser call loopback. These two headers give it away.
    let host = head.headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_loopback = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    let own = format!("http://{host}");
    if !is_loopback || head.headers.get_all(ORIGIN).iter().any(|origin| origin != &own) {
        return Ok(text(StatusCode::FORBIDDEN, "This server does not answer other sites' pages."));
    }
    Ok(match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => routes.answer(Request::from_parts(head, body.to_bytes())).await,
        Err(_) => text(StatusCode::PAYLOAD_TOO_LARGE, "A request's body may be 4 MiB at most."),
    })
}

pub(crate) fn text(status: StatusCode, body: &str) -> Response {
    let mut response = Response::new(Full::from(body.to_owned()).boxed());
    *response.status_mut() = status;
    with_header(response, CONTENT_TYPE, "text/plain; charset=utf-8")
}

pub(crate) fn json(status: StatusCode, body: &Value) -> Response {
    with_header(text(status, &body.to_string()), CONTENT_TYPE, "application/json")
}

pub(crate) fn not_found() -> Response {
    text(StatusCode::NOT_FOUND, "Not found.")
}

pub(crate) fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    let Ok(value) = HeaderValue::from_str(value) else {
        return text(
            StatusCode::INTERNAL_SERVER_ERROR,
            &format!("Cannot write the {name} header."),
        );
    };
    response.headers_mut().insert(name, value);
    response
}

pub(crate) fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// The fields of a query string, or of a posted form.
pub(crate) struct Fields(HashMap<String, String>);

impl Fields {
    pub(crate) fn of_query(request: &Request) -> Self {
        Self::of_form(request.uri().query().unwrap_or_default().as_bytes())
    }

    pub(crate) fn of_form(body: &[u8]) -> Self {
        Self(url::form_urlencoded::parse(body).into_owned().collect())
    }

    /// A missing field reads as an empty one, which is how OAuth treats the two.
    pub(crate) fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

/// A value that cannot be guessed.
pub(crate) fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
