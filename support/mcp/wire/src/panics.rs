//! A server of ours whose tool panics, as a blank exercise does. `rmcp` loses that request's task
//! and goes on, so the host would wait for a reply that never comes.

use std::{borrow::Cow, panic::AssertUnwindSafe};

use futures_util::FutureExt;
use rmcp::model::{
    ClientNotification, ClientRequest, ErrorData, ProtocolVersion, ServerConfig, ServerResult,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{RoleServer, Service};

/// The same server, except that a request which panics gets an error with the panic's words.
pub struct Answering<S>(pub S);

impl<S: Service<RoleServer>> Service<RoleServer> for Answering<S> {
    async fn handle_request(
        &self,
        request: ClientRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<ServerResult, ErrorData> {
        let answer = async { self.0.handle_request(request, context).await };
        AssertUnwindSafe(answer).catch_unwind().await.unwrap_or_else(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let words = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            let why = format!("it panicked: {}", disk::clip(&terminal::mask(words), 500));
            Err(ErrorData::internal_error(why, None))
        })
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        self.0.get_info()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.0.supported_protocol_versions()
    }
}
