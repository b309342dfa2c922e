//! A turn may take minutes, and a host gives up on a call much sooner. So a message only starts
//! one. It runs as a task of its own, and the caller follows it through the journal.

use std::sync::PoisonError;

use anyhow::Result;
use disk::Seen;
use models::Prompt;
use s01_loop::Conversation;

use crate::agent::{AgentServer, Turn};
use crate::store::{Ending, Id};

impl AgentServer {
    /// Returns as soon as the message is on the disk.
    pub(crate) fn start_turn(&self, name: String, text: String) -> Result<Id> {
        let marked = Prompt::from(&text).marked();
        let (id, alive) =
            self.store.with(|all| all.require_servable(&name)?.begin_turn(&name, marked))?;
        let (server, under_way) = (self.clone(), self.turns.subscribe());
        tokio::spawn(async move {
            let outcome = terminal::as_agent(&name, server.run_turn(&name, &text)).await;
            let ending = Ending::of(outcome.err().as_ref());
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
        conversation.seen = self.seen_by(name, conversation.history().is_empty());
        conversation.take_turn(&agent, prompt, &self.stop.child_token()).await
    }

    /// A deleted conversation's name may be used again, by one that has read nothing.
    fn seen_by(&self, name: &str, is_new: bool) -> Seen {
        let mut all = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if is_new {
            all.remove(name);
        }
        all.entry(name.into()).or_default().clone()
    }
}
