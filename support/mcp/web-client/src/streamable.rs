//! `rmcp`'s Streamable HTTP, with two things put right. It leaves out some tools without a word,
//! and when one request's stream breaks, it says that the whole connection has closed.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult, Tool,
};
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

/// The latest page of tools, as it was before `rmcp` saw it.
#[derive(Default)]
pub(crate) struct Listed(Mutex<Option<(RequestId, Vec<String>)>>);

impl Listed {
    pub(crate) fn note(&self, message: &ServerJsonRpcMessage) {
        if let Some((id, tools)) = page(message) {
            *self.lock() = Some((id.clone(), tools.iter().map(|it| it.name.to_string()).collect()));
        }
    }

    fn missing_from(&self, message: &ServerJsonRpcMessage) -> Vec<String> {
        let Some((id, tools)) = page(message) else { return Vec::new() };
        let (_, names) = self.lock().take_if(|(noted, _)| noted == id).unzip();
        // What is left is in the same order.
        let mut left = tools.iter().peekable();
        let names = names.into_iter().flatten();
        names.filter(|name| left.next_if(|tool| tool.name == *name).is_none()).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Option<(RequestId, Vec<String>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn page(message: &ServerJsonRpcMessage) -> Option<(&RequestId, &[Tool])> {
    let JsonRpcMessage::Response(reply) = message else { return None };
    let ServerResult::ListToolsResult(list) = &reply.result else { return None };
    Some((&reply.id, &list.tools))
}
