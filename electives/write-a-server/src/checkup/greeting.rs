//! Which eras a server speaks, and what it does with a method that it does not know.

use std::time::Duration;

use anyhow::Result;
use rmcp::model::{ClientConfig, ClientRequest, CustomRequest, Implementation, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode as Mode, ClientServiceExt, RunningService};
use rmcp::{RoleClient, ServiceError};
use tokio::time::{sleep, timeout};
use wire::{Changed, Child, Deadline, Wire};

use super::fault::{Fault, Finding};

pub(crate) type Service = RunningService<RoleClient, ClientConfig>;

const UNKNOWN: &str = "check/unknown";

/// How long a server that has answered a later request is given for an earlier one.
const PATIENCE: Duration = Duration::from_secs(1);

/// A server that has been greeted.
pub(crate) struct Greeted {
    pub(crate) service: Service,
    /// The revisions of MCP that it spoke, the newest first.
    pub(crate) versions: Vec<String>,
    pub(crate) finding: Option<Finding>,
}

/// Starts the server twice: once to try its manners, which may kill it, and once for the rest.
pub(crate) async fn greet(name: &str, child: &Child, limit: Duration) -> Result<Greeted> {
    let hello = async |mode| {
        let mut me = ClientConfig::default();
        me.client_info = Implementation::new("loop-to-mcp", env!("CARGO_PKG_VERSION"));
        let transport = Wire::new(name, child.dial()?, Changed::default());
        anyhow::Ok(me.serve_with_lifecycle(transport, mode).await?)
    };
    let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
    let new = Mode::Discover { preferred_versions: preferred_versions.clone() };

    // The old way comes first, since a server of either era answers it at once.
    let either = async {
        match hello(Mode::Initialize).await {
            Ok(service) => Ok((service, true)),
            Err(first) => Ok((hello(new.clone()).await.map_err(|_| first)?, false)),
        }
    };
    let (first, speaks_old) = Deadline::new(child, limit).within(either).await?;
    let first_version = version(&first);
    let mut seen = manners(&first, limit).await;
    drop(first.cancel().await);
    child.stop().await;

    let again = async |mode| Deadline::new(child, limit).within(hello(mode)).await;
    let service = if !speaks_old {
        again(new).await?
    } else if seen.is_some() {
        again(Mode::Initialize).await?
    } else {
        let legacy_version = Some(ProtocolVersion::V_2025_11_25);
        match again(Mode::Auto { preferred_versions, legacy_version }).await {
            Ok(service) => service,
            Err(_) => {
                seen = Some("it cannot be greeted once it has been sent `server/discover`".into());
                child.stop().await;
                again(Mode::Initialize).await?
            }
        }
    };
    let mut versions: Vec<_> = version(&service).into_iter().chain(first_version).collect();
    versions.dedup();
    Ok(Greeted { service, versions, finding: seen.map(|seen| (Fault::UnknownMethod, seen)) })
}

fn version(service: &Service) -> Option<String> {
    service.peer_info().map(|info| info.protocol_version.to_string())
}

/// What was wrong with its answer to an unknown method. Any error is a right answer.
async fn manners(service: &Service, limit: Duration) -> Option<String> {
    let request = ClientRequest::CustomRequest(CustomRequest::new(UNKNOWN, None));
    // A slow server is not a deaf one, so the wait begins when it has answered something else.
    let overtaken = async {
        drop(timeout(limit, service.list_tools(None)).await);
        sleep(PATIENCE).await;
    };
    let what = tokio::select! {
        biased;
        reply = service.send_request(request) => match reply {
            Err(ServiceError::McpError(_)) => return None,
            Err(_) => "it stopped when it was sent",
            Ok(_) => "it sent a `result` for",
        },
        () = overtaken => "it never answered",
    };
    Some(format!("{what} the request `{UNKNOWN}`"))
}
