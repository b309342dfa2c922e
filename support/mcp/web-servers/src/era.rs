//! `rmcp` serves both protocol eras at once. Many real servers know only one, so ours can too.

use std::borrow::Cow;

use rmcp::{
    ErrorData, RoleServer, ServerHandler, Service,
    model::{
        ClientNotification, ClientRequest, DiscoverRequestMethod, ProtocolVersion, ServerConfig,
        ServerResult,
    },
    service::{NotificationContext, RequestContext},
};

/// Which revisions of MCP a server speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Era {
    /// Whichever the client starts with.
    #[default]
    Both,
    /// Up to 2025-11-25: a session that starts with `initialize`.
    Legacy,
    /// From 2026-07-28: no handshake, and each request stands alone.
    Modern,
}

impl Era {
    pub(crate) fn versions(self) -> Vec<ProtocolVersion> {
        let spoken = |version: &&ProtocolVersion| match self {
            Self::Both => true,
            Self::Legacy => version.has_initialize(),
            Self::Modern => !version.has_initialize(),
        };
        ProtocolVersion::KNOWN_VERSIONS.iter().filter(spoken).cloned().collect()
    }
}

/// A server that knows nothing of the other era.
pub(crate) struct InEra<S> {
    pub(crate) server: S,
    pub(crate) era: Era,
}

impl<S: ServerHandler> Service<RoleServer> for InEra<S> {
    async fn handle_request(
        &self,
        request: ClientRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<ServerResult, ErrorData> {
        if self.era == Era::Legacy && matches!(request, ClientRequest::DiscoverRequest(_)) {
            return Err(ErrorData::method_not_found::<DiscoverRequestMethod>());
        }
        self.server.handle_request(request, context).await
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.server.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        ServerHandler::get_info(&self.server)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.era.versions().into()
    }
}
