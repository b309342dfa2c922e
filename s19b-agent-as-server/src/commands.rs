//! `serve agent`: s19a's whole host, behind this chapter's server.

use std::{path::Path, sync::Arc};

use anyhow::{Result, anyhow};
use models::Model;
use s01_loop::Agent;
use s07_permissions::Policy;
use s19a_capability_layers::{Flags, Host, Setup};

use crate::{
    AgentServer, Parts, Turn,
    recursion::{self, OnFirstUse},
};

/// The flags of `serve agent`.
#[derive(clap::Args)]
pub struct ServeAgent {
    /// Let the caller answer the gate's questions. Without this, "ask" is a refusal
    #[arg(long)]
    remote_approvals: bool,
}

impl ServeAgent {
    /// Serves on stdin and stdout until stdin is closed. `build` makes the agent for each turn.
    pub async fn serve(
        self,
        flags: &Flags,
        mut setup: Setup,
        build: impl Fn(&Parts, &Turn) -> Agent + Send + Sync + 'static,
    ) -> Result<()> {
        Self::prepare(flags, &mut setup)?;
        let (home, model) = (setup.home.clone(), flags.agent.model()?);
        let policy = flags.gate.policy(&setup.workspace).await?;
        let host = Arc::new(Host::new(setup).await?);
        self.serve_host(flags, &home, host, model.into(), policy, build).await
    }

    /// The first half of `serve`, for a program that makes its own host.
    pub fn prepare(flags: &Flags, setup: &mut Setup) -> Result<()> {
        if flags.agent.model.as_deref().map(str::trim) == Some("you") {
            return Err(terminal::usage(anyhow!(
                "--model you reads your replies from stdin, and here stdin carries the protocol"
            )));
        }
        recursion::go_deeper(setup).map_err(terminal::usage)
    }

    /// The second half.
    pub async fn serve_host(
        self,
        flags: &Flags,
        home: &Path,
        host: Arc<Host>,
        model: Arc<dyn Model>,
        policy: Policy,
        build: impl Fn(&Parts, &Turn) -> Agent + Send + Sync + 'static,
    ) -> Result<()> {
        host.router().set_max_tools(model.max_tools()).await;
        let parts = Parts {
            model,
            tools: Arc::new(OnFirstUse::new(host.clone())),
            policy: host.protect(policy),
            remote_approvals: self.remote_approvals,
            max_turns: flags.agent.max_turns,
        };
        let server = AgentServer::open(home, parts, Arc::new(build)).map_err(terminal::usage)?;
        terminal::note(format!("Serving on stdio. The model is {}.", server.parts.model.name()));

        // The journal is the log. A transcript as well is for those who ask for one.
        let _quiet = (!terminal::wants_frames()).then(terminal::quietly);
        let outcome = server.serve_stdio().await;
        host.close().await;
        outcome
    }
}
