//! `rmcp`'s Streamable HTTP, with two things put right. It leaves out some tools without a word,
//! and when one request's stream breaks, it says that the whole connection has closed.

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig as Config;
use rmcp::transport::{StreamableHttpClientTransport, Transport};
use url::Url;
use wire::MendKind;

use crate::{Exchange, Headers, Http, HttpError, trouble::STREAM_BROKE};

/// The Streamable HTTP transport. If the server has forgotten its session, `rmcp` greets it again
/// and sends the request once more, since it had not run.
pub fn streamable(http: Http, url: &Url, headers: Headers) -> impl Transport<RoleClient> + use<> {
    let config = Config::with_uri(url.as_str()).custom_headers(headers);
    let exchange = http.http_client.clone();
    Streamable { exchange, inner: StreamableHttpClientTransport::with_client(http, config) }
}

struct Streamable {
    exchange: Exchange,
    inner: StreamableHttpClientTransport<Http>,
}

impl Transport<RoleClient> for Streamable {
    type Error = HttpError;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), HttpError>> + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let mut message = self.inner.receive().await?;
        for name in self.exchange.0.listed.missing_from(&message) {
            let what = format!(
                "lists among its tools `{}`, which is left out: its `x-mcp-header` is not valid",
                disk::head(&name, 200)
            );
            wire::mended(&self.exchange.0.server, MendKind::DroppedItem, &what);
        }
        if let JsonRpcMessage::Error(reply) = &mut message
            && reply.error.message == STREAM_BROKE
        {
            reply.error.data = None; // That is the mark which makes it a closed connection.
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), HttpError> {
        self.inner.close().await
    }
}
