//! `serve agent`: s19a's whole host, behind this chapter's server.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use models::Model;
use s07_permissions::Policy;
use s19a_capability_layers::{Flags, Host, Setup};

use crate::{
    agent::{AgentServer, Build, Parts},
    recursion::{self, OnFirstUse},
};

/// The flags of `serve agent`.
#[derive(clap::Args)]
pub struct ServeAgent {
    /// Let the caller answer the gate's questions. Without this, "ask" is a refusal
    #[arg(long)]
    remote_approvals: bool,
}

/// The agent that is to be served.
pub struct Served {
    /// Its servers, none of them started yet.
    pub host: Arc<Host>,
    /// Its model.
    pub model: Arc<dyn Model>,
    /// The user's rules.
    pub policy: Policy,
    /// What puts it together for each turn.
    pub build: Arc<Build>,
}

impl ServeAgent {
    /// Serves on stdin and stdout until stdin is closed. `load` must make its host from the setup
    /// that it is given, which says how deep in a chain of agents this one is.
    pub async fn serve(
        self,
        flags: &Flags,
        mut setup: Setup,
        load: impl AsyncFnOnce(Setup) -> Result<Served>,
    ) -> Result<()> {
        if flags.agent.model.as_deref().map(str::trim) == Some("you") {
            return Err(terminal::usage(anyhow!(
                "--model you reads your replies from stdin, and here stdin carries the protocol"
            )));
        }
        recursion::go_deeper(&mut setup).map_err(terminal::usage)?;
        let home = setup.home.clone();
        let Served { host, model, policy, build } = load(setup).await?;

        host.router().set_max_tools(model.max_tools()).await;
        let parts = Parts {
            model,
            tools: Arc::new(OnFirstUse::new(host.clone())),
            policy: host.protect(policy),
            remote_approvals: self.remote_approvals,
            max_turns: flags.agent.max_turns,
        };
        let server = AgentServer::open(&home, parts, build).map_err(terminal::usage)?;
        terminal::note(format!("Serving on stdio. The model is {}.", server.parts.model.name()));

        // The journal is the log. A transcript as well is for those who ask for one.
        let _quiet = (!terminal::wants_frames()).then(terminal::quietly);
        let outcome = server.serve_stdio().await;
        host.close().await;
        outcome
    }
}
