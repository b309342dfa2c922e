//! The served agent: what all its conversations share, and what each turn has to itself.

use std::sync::{Arc, Mutex};
use std::{collections::HashMap, path::Path};

use anyhow::Result;
use disk::Seen;
use models::Model;
use s01_loop::Agent;
use s02_tools::Dispatch;
use s07_permissions::{Approver, Policy};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::store::{Conversations, Store};
use crate::{approvals::Caller, recorded::Recorded};

/// What the served agent is made of. Every conversation shares these.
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
    pub(crate) store: &'a Arc<Store>,
    pub(crate) conversation: &'a str,
    pub(crate) remote_approvals: bool,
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
pub type Build = dyn Fn(&Parts, &Turn) -> Agent + Send + Sync;

/// An agent that other hosts can use.
#[derive(Clone)]
pub(crate) struct AgentServer {
    pub(crate) parts: Arc<Parts>,
    pub(crate) build: Arc<Build>,
    pub(crate) store: Arc<Store>,
    /// What each conversation has read since this server started.
    pub(crate) seen: Arc<Mutex<HashMap<String, Seen>>>,
    /// Each turn holds a receiver, so the channel closes when the last turn has ended.
    pub(crate) turns: watch::Sender<()>,
    pub(crate) stop: CancellationToken,
}

impl AgentServer {
    /// A server that keeps its conversations under `home`, and finds those already there.
    pub(crate) fn open(home: &Path, parts: Parts, build: Arc<Build>) -> Result<Self> {
        Ok(Self {
            parts: Arc::new(parts),
            build,
            store: Arc::new(Store::open(home, Conversations::open)?),
            seen: Arc::default(),
            turns: watch::Sender::new(()),
            stop: CancellationToken::new(),
        })
    }
}
