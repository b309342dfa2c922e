//! For programs that call `ServeAgent::run`, and so bring no agent of their own. Read `main.rs`.

use anyhow::Result;
use s01_loop::{Agent, Shown};
use s02_tools::Batch;
use s07_permissions::Gate;
use s19a_capability_layers::{Flags, Setup};

use crate::commands::ServeAgent;

impl ServeAgent {
    /// [`ServeAgent::serve`], with this chapter's agent.
    pub async fn run(self, flags: &Flags, setup: Setup) -> Result<()> {
        self.serve(flags, setup, |parts, turn| {
            let gate = Gate::new(parts.policy.clone(), parts.tools.clone(), turn.caller());
            let model = Box::new(turn.recorded(parts.model.clone()));
            Agent::new(model, turn.recorded(Shown(Batch::new(gate)))).max_turns(parts.max_turns)
        })
        .await
    }
}
