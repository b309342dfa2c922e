//! A turn may take minutes, and a host gives up on a call much sooner. So a message only starts
//! one. It runs as a task of its own, and the caller follows it through the journal.

use std::sync::Arc;

use anyhow::Result;
use models::Model;
use s01_loop::{Agent, Conversation};
use s02_tools::Dispatch;
use s07_permissions::{Approver, Policy};
use terminal::Interrupted;

use crate::{
    AgentServer,
    approvals::Caller,
    recorded::Recorded,
    store::{Ending, Id, Store},
};

/// What the served agent is made of. Every conversation shares these.
#[non_exhaustive]
pub struct Parts {
    /// The model.
    pub model: Arc<dyn Model>,
    /// The tools, with no gate yet: each turn puts its own in front of them.
    pub tools: Arc<dyn Dispatch>,
    /// The user's rules. No caller can change them.
    pub policy: Policy,
    /// How many times the model may reply to one message.
    pub max_turns: usize,
    /// Whether a caller may answer the gate. If not, "ask" is a refusal.
    pub(crate) remote_approvals: bool,
}

/// One turn of one conversation.
pub struct Turn<'a> {
    store: &'a Arc<Store>,
    conversation: &'a str,
    remote_approvals: bool,
}

impl Turn<'_> {
    /// A model or a toolbox, with all that it returns written to this conversation.
    pub fn recorded<T>(&self, inner: T) -> Recorded<T> {
        Recorded::new(inner, self.store, self.conversation)
    }

    /// Whom this turn's gate asks.
    pub fn caller(&self) -> impl Approver + use<> {
        Caller::new(self.store, self.conversation, self.remote_approvals)
    }
}

/// Puts together the agent for a turn.
pub(crate) type Build = dyn Fn(&Parts, &Turn) -> Agent + Send + Sync;

impl AgentServer {
    /// Returns as soon as the message is on the disk.
    pub(crate) fn start_turn(&self, name: String, text: String) -> Result<Id> {
        let (id, alive) = self.store.with(|all| all.begin_turn(&name, text.clone()))?;
        let (server, under_way) = (self.clone(), self.turns.subscribe());
        tokio::spawn(async move {
            let ending = match terminal::as_agent(&name, server.run_turn(&name, &text)).await {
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

    async fn run_turn(&self, name: &str, prompt: &str) -> Result<String> {
        let remote_approvals = self.parts.remote_approvals;
        let turn = Turn { store: &self.store, conversation: name, remote_approvals };
        let agent = (self.build)(&self.parts, &turn);

        let mut conversation = Conversation::resume(self.store.with(|all| all.history(name))?);
        conversation.take_turn(&agent, prompt, &self.stop.child_token()).await
    }
}
