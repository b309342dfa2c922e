//! One request to the server, and what its status means.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use futures_util::stream::BoxStream;
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::AuthClient;
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse as Posted,
};
use sse_stream::Sse;
use url::Url;

use crate::{Headers, client};

/// An HTTP client that adds the user's token to each request, if there is one.
pub type Http = AuthClient<Exchange>;

/// Why a request came to nothing. `Trouble` sorts these.
pub type HttpError = StreamableHttpError<reqwest::Error>;

/// Sends the requests of both HTTP transports to one server.
#[derive(Clone)]
pub struct Exchange {
    http: reqwest::Client,
    renewed: Arc<AtomicBool>,
}

impl Exchange {
    /// For the server that is at `url`.
    pub fn new(server: &str, url: &Url) -> anyhow::Result<Self> {
        let http = client::builder(url).build();
        let http = http.with_context(|| format!("cannot set up HTTP for `{server}`"))?;
        Ok(Self { http, renewed: Arc::default() })
    }

    /// Whether the server has forgotten a session since this was last asked.
    pub fn take_renewed(&self) -> bool {
        self.renewed.swap(false, Ordering::Relaxed)
    }

    fn note(&self, error: &HttpError) {
        self.renewed.fetch_or(matches!(error, HttpError::SessionExpired), Ordering::Relaxed);
    }
}

impl StreamableHttpClient for Exchange {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Posted, HttpError> {
        let posted = self.http.post_message(url, message, session, token, headers).await;
        posted.inspect_err(|error| self.note(error))
    }

    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<BoxStream<'static, Result<Sse, SseError>>, HttpError> {
        let opened = self.http.get_stream(url, session, last_event, token, headers).await;
        opened.inspect_err(|error| self.note(error))
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        self.http.delete_session(url, session, token, headers).await
    }
}
