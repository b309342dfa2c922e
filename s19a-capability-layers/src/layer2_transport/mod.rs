//! **Layer 2: transport.** How do the messages travel?
//!
//! The same JSON-RPC goes over a child's pipes, over Streamable HTTP, or over the older HTTP+SSE.
//! Whichever it is, the result is s19's `MCPClient`, which also finds out the server's era.
//! Nothing above this layer can tell the three apart.
//!
//! - This file: one `match`.
//! - `sse.rs`: a transport, written from nothing.
//! - `http.rs` and `trouble.rs`: hard edges.

mod http;
mod sse;
mod trouble;

use anyhow::{Result, anyhow};
use config::Launch;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransportConfig as Config, StreamableHttpError,
};
use rmcp::transport::{AuthClient, StreamableHttpClientTransport};
use s19_mcp::MCPClient;

use self::sse::Sse;
pub(crate) use self::{http::client as http_client, http::is_loopback, trouble::Trouble};
use crate::{Entry, Setup, layer4_capabilities::Handler, layer5_auth::Account};

/// s19's client, with this chapter's answers to what a server may ask.
pub(crate) type Connection = MCPClient<Handler>;

/// An HTTP client that adds the user's token to each request, if there is one.
pub(crate) type Http = AuthClient<reqwest::Client>;
type HttpError = StreamableHttpError<reqwest::Error>;

/// Reaches a server and greets it. `handler` answers what the server asks of us.
pub(crate) async fn connect(entry: &Entry, setup: &Setup, handler: Handler) -> Result<Connection> {
    let (name, timeouts) = (&entry.config.name, setup.timeouts);
    match entry.config.launch.as_ref().map_err(|why| anyhow!("{why}"))? {
        Launch::Stdio(launch) => {
            let mut launch = launch.clone();
            launch.env.extend(setup.env.clone());
            MCPClient::over_stdio(name, handler, &launch, timeouts).await
        }
        Launch::Http(remote) => {
            let http = Account::of(entry, setup)?.client().await?;
            // On a 404 for its session, `rmcp` greets again and resends, once. Nothing had run.
            let config = Config::with_uri(&*remote.url).reinit_on_expired_session(true);
            let config = config.custom_headers(http::headers(remote)?);
            let dial = || async {
                Ok(StreamableHttpClientTransport::with_client(http.clone(), config.clone()))
            };
            MCPClient::over(name, handler, dial, timeouts).await
        }
        Launch::Sse(remote) => {
            let http = Account::of(entry, setup)?.client().await?;
            let (url, headers) = (remote.url.parse()?, http::headers(remote)?);
            let dial = || Sse::open(http.clone(), &url, headers.clone());
            MCPClient::over(name, handler, dial, timeouts).await
        }
    }
}
