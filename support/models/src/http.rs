//! The transport to a real model.

use std::error::Error;
use std::time::Duration;

use anyhow::{Context, Result};
use async_trait::async_trait;
use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode, Url, redirect};
use serde_json::Value;
use tokio::time::timeout;

use crate::client::Transport;
use crate::fault::Fault;
use crate::net;
use crate::rejection::Rejection;
use crate::stream::Reader;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// How long to listen on after the reply is complete, for a server that never hangs up.
const LINGER: Duration = Duration::from_secs(2);
const MAX_ERROR_BYTES: usize = 64 * 1024;
const MAX_REDIRECTS: usize = 5;

/// It has no `Debug`, because it holds the key.
pub(crate) struct Http {
    pub(crate) client: reqwest::Client,
    pub(crate) url: Url,
    pub(crate) idle_timeout: Duration,
}

/// A client that sends `headers`, and so the key, to the server at `url` and to no other.
pub(crate) fn client(url: &Url, headers: HeaderMap) -> Result<reqwest::Client> {
    let origin = url.origin();
    let redirects = redirect::Policy::custom(move |attempt| {
        let keeps_body = matches!(
            attempt.status(),
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT
        );
        if keeps_body
            && attempt.url().origin() == origin
            && attempt.previous().len() <= MAX_REDIRECTS
        {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let builder = net::only_for(url).default_headers(headers);
    let builder = builder.connect_timeout(CONNECT_TIMEOUT).redirect(redirects);
    builder.build().context("could not set up HTTPS; check that CA certificates are installed")
}

#[async_trait]
impl Transport for Http {
    async fn send(&self, body: &Value, reader: &mut Reader<'_>) -> Result<(), Fault> {
        let request = self.client.post(self.url.clone()).json(body).send();
        let mut response = match timeout(self.idle_timeout, request).await {
            Ok(Ok(response)) => response,
            Ok(Err(error)) if error.is_connect() => return Err(Fault::Unreachable(cause(error))),
            Ok(Err(error)) => return Err(Fault::Dropped(cause(error))),
            Err(_) => return Err(Fault::Silent(self.idle_timeout)),
        };
        if !response.status().is_success() {
            return Err(self.fault(response).await);
        }
        while !reader.is_closed() {
            let patience = if reader.is_complete() { LINGER } else { self.idle_timeout };
            match timeout(patience, response.chunk()).await {
                Ok(Ok(Some(bytes))) => reader.feed(&bytes)?,
                Err(_) if !reader.is_complete() => return Err(Fault::Silent(patience)),
                // However the bytes ended, the reader knows whether they were all there.
                _ => break,
            }
        }
        Ok(())
    }
}

impl Http {
    async fn fault(&self, mut response: Response) -> Fault {
        let headers = response.headers().clone();
        let location = headers.get("location").and_then(|value| value.to_str().ok());
        if response.status().is_redirection()
            && let Some(target) = location.and_then(|to| self.url.join(to).ok())
        {
            return Fault::Redirected(shown(&target));
        }
        let mut body = Vec::new();
        let read = async {
            while body.len() < MAX_ERROR_BYTES
                && let Ok(Some(bytes)) = response.chunk().await
            {
                body.extend_from_slice(&bytes);
            }
        };
        // The status is enough to go on if the body never ends.
        let _ = timeout(CONNECT_TIMEOUT.min(self.idle_timeout), read).await;
        let body = String::from_utf8_lossy(&body);
        Fault::Rejected(Rejection::new(response.status().as_u16(), &headers, &body))
    }
}

/// A URL without the two places where people put secrets.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// The innermost error is the one that says something, such as "Connection refused".
fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
