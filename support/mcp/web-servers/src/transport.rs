//! What the two transports have in common.

use async_trait::async_trait;

use crate::Era;
use crate::http::{Request, Response};

/// One way to carry MCP over HTTP.
#[async_trait]
pub(crate) trait Transport: Send + Sync {
    /// The path that a client is configured with.
    fn path(&self) -> &'static str;
    async fn answer(&self, request: Request, era: Era) -> Response;
    async fn expire_sessions(&self);
}
