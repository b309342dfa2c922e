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
    let probe = Mode::Auto {
        preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        legacy_version: Some(ProtocolVersion::V_2025_11_25),
    };
    let service = match handler.clone().serve_with_lifecycle(dial().await?, probe).await {
        Ok(service) => service,
        Err(first) => {
            let Some(mode) = second_try(&first) else { return Err(first.into()) };
            let second = handler.serve_with_lifecycle(dial().await?, mode).await;
            // A new server refuses the old way too, and then the first failure is the news.
            second.map_err(|second| if wants_the_new_way(&second) { first } else { second })?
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
        _ if wants_the_new_way(failure) => {
            Some(Mode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] })
        }
        Failure::JsonRpcError(_) => None,
        _ if failure.is_authorization_required() => None,
        // An old server may meet a request it does not know by exiting, with HTTP 500, or with nonsense.
        _ => Some(Mode::Initialize),
    }
}

fn wants_the_new_way(failure: &Failure) -> bool {
    matches!(failure, Failure::JsonRpcError(it) if it.code == ErrorCode::UNSUPPORTED_PROTOCOL_VERSION)
}
