//! A hard edge: a config can name `serve agent` as one of the agent's own servers. That copy reads
//! the same config, and starts another. Two things keep the chain short: an agent starts no server
//! until it has a task, and it tells the servers that it does start how deep they are.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use models::{Output, ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect};
use s19a_capability_layers::{Host, Setup};
use tokio::sync::OnceCell;

const DEPTH: &str = "AGENT_DEPTH";

/// The most served agents in one chain.
const MAX_DEPTH: usize = 3;

/// Counts this agent, for its servers to see. Fails if it is one too many.
pub(crate) fn go_deeper(setup: &mut Setup) -> Result<()> {
    let above = std::env::var(DEPTH).map_or(Ok(0), |depth| depth.parse::<usize>());
    let above = above.with_context(|| format!("{DEPTH} must be a whole number"))?;
    ensure!(
        above < MAX_DEPTH,
        "{MAX_DEPTH} served agents in a chain is the limit; \
         look for `serve agent` in a config that the served agent reads too"
    );
    setup.env.insert(DEPTH.into(), (above + 1).to_string());
    Ok(())
}

/// A host's tools, whose servers start when the loop first asks for the list. This also means
/// that a slow server of ours cannot make our own caller give up on the handshake.
pub(crate) struct OnFirstUse {
    host: Arc<Host>,
    started: OnceCell<()>,
}

impl OnFirstUse {
    pub(crate) fn new(host: Arc<Host>) -> Self {
        Self { host, started: OnceCell::new() }
    }
}

#[async_trait]
impl Dispatch for OnFirstUse {
    async fn list(&self) -> Vec<ToolSpec> {
        self.started.get_or_init(|| self.host.start()).await;
        self.host.router().list().await
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.host.router().effect(call)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        self.host.router().run(call).await
    }
}
