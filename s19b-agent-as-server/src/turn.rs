//! A turn may take minutes, and a host gives up on a call much sooner. So a message only starts
//! one. It runs as a task of its own, and the caller follows it through the journal.

use std::sync::Arc;

use anyhow::Result;
use models::{Message, Model};
use s01_loop::Agent;
use s02_tools::{Batch, Dispatch};
use s07_permissions::{Gate, Policy};
use terminal::Interrupted;

use crate::{
    AgentServer,
    approvals::Caller,
    recorded::Recorded,
    store::{Ending, Id},
};

/// What the served agent is made of. Every conversation shares these.
pub(crate) struct Parts {
    /// The model.
    pub(crate) model: Arc<dyn Model>,
    /// The tools, with no gate yet: each turn puts its own in front of them.
    pub(crate) tools: Arc<dyn Dispatch>,
    /// The user's rules. No caller can change them.
    pub(crate) policy: Policy,
    /// Whether a caller may answer the gate. If not, "ask" is a refusal.
    pub(crate) remote_approvals: bool,
    /// How many times the model may reply to one message.
    pub(crate) max_turns: usize,
}

impl AgentServer {
    /// Returns as soon as the message is on the disk.
    pub(crate) fn start_turn(&self, name: String, text: String) -> Result<Id> {
        let (id, alive) = self.store.with(|all| all.begin_turn(&name, text))?;
        let (server, under_way) = (self.clone(), self.turns.subscribe());
        tokio::spawn(async move {
            let ending = match server.run_turn(&name).await {
                Ok(_) => Ending::Done,
                Err(error) if error.is::<Interrupted>() => Ending::Interrupted,
                Err(error) => Ending::Failed { error: terminal::mask(&format!("{error:#}")) },
            };
            if let Err(error) = server.store.with(|all| all.end_turn(&name, ending)) {
                terminal::warn(format!("{error:#}"));
            }
            drop((alive, under_way));
        });
        Ok(id)
    }

    async fn run_turn(&self, name: &str) -> Result<String> {
        let Parts { model, tools, policy, remote_approvals, max_turns } = &*self.parts;
        let mut history = self.store.with(|all| all.history(name))?;
        if let Some(Message::User(prompt)) = history.last() {
            terminal::report(terminal::Event::Prompt(prompt));
        }

        // A gate asks one question at a time. With one gate for all, a question that nobody
        // answers would hold up every other conversation.
        let caller = Caller::new(&self.store, name, *remote_approvals);
        let gate = Gate::new(policy.clone(), tools.clone(), caller);

        let model = Recorded::new(model.clone(), &self.store, name);
        let toolbox = Recorded::new(Batch::new(gate), &self.store, name);
        let agent = Agent::new(Box::new(model), toolbox).max_turns(*max_turns);
        agent.run(&mut history, &self.stop.child_token()).await
    }
}
