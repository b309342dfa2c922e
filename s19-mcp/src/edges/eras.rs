//! Saying hello. Up to 2025-11-25 a client begins with `initialize`. From 2026-07-28 there is no
//! handshake, and it may ask `server/discover`. Both kinds of server are in use.

use anyhow::Result;
use rmcp::model::{ErrorCode, ProtocolVersion};
use rmcp::service::{
    ClientCacheConfig, ClientInitializeError as Failure, ClientLifecycleMode as Mode,
    ClientServiceExt,
};
use rmcp::{ClientHandler, RoleClient, service::RunningService, transport::Transport};

/// Tries the new way and then the old. If the probe itself upset the server, dials once more.
pub(crate) async fn greet<H, T, Dial>(
    handler: H,
    dial: impl Fn() -> Dial,
) -> Result<RunningService<RoleClient, H>>
where
    H: ClientHandler + Clone,
    T: Transport<RoleClient> + 'static,
    Dial: Future<Output = Result<T>>,
{
    let mut mode = Mode::Auto {
        preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        legacy_version: Some(ProtocolVersion::V_2025_11_25),
    };
    let service = loop {
        let probing = matches!(mode, Mode::Auto { .. });
        match handler.clone().serve_with_lifecycle(dial().await?, mode).await {
            Ok(service) => break service,
            Err(failure) => mode = second_try(&failure).filter(|_| probing).ok_or(failure)?,
        }
    };
    // The cache would answer for a server that has died, or whose list has changed.
    service.set_response_cache_config(ClientCacheConfig::disabled()).await;
    Ok(service)
}

fn second_try(failure: &Failure) -> Option<Mode> {
    match failure {
        Failure::LegacyFallbackFailed { fallback, .. } => second_try(fallback),
        // A new server that was slow to start: the probe gave up after 10 s, and tried the old way.
        Failure::JsonRpcError(error) if error.code == ErrorCode::UNSUPPORTED_PROTOCOL_VERSION => {
            Some(Mode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] })
        }
        // An old server that exits on a request it does not know, or answers it with nonsense.
        Failure::ConnectionClosed(_)
        | Failure::ExpectedInitResult(_)
        | Failure::ResponseDecode { .. } => Some(Mode::Initialize),
        Failure::TransportError { error, .. } if error.error.is::<std::io::Error>() => {
            Some(Mode::Initialize)
        }
        _ => None,
    }
}
