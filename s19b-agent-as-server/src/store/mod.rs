//! The one way to the conversations, for every task of this process and beside any other process.
//!
//! `event.rs` says what can happen, `journal.rs` keeps it, and `conversations.rs` adds it up.

mod conversations;
mod event;
mod journal;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use disk::Lock;
use tokio::sync::Notify;

pub(crate) use self::{
    conversations::{Conversations, State},
    event::{Decision, Ending, Event, Id, Request},
    journal::Entry,
};

/// Another process cannot wake us, so a waiter also looks at the file this often.
const LOOK_AGAIN: Duration = Duration::from_millis(200);

pub(crate) struct Store {
    lock: PathBuf,
    conversations: Mutex<Conversations>,
    grew: Notify,
}

impl Store {
    pub(crate) fn open(home: &Path) -> Result<Self> {
        let folder = home.join("conversations");
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let lock = folder.join("journal.lock");
        let _alone = Lock::take(&lock)?;
        let mut conversations = Conversations::open(&folder)?;
        conversations.catch_up()?;
        Ok(Self { lock, conversations: Mutex::new(conversations), grew: Notify::new() })
    }

    /// Runs `work` on the latest state, which nobody else can change until it returns.
    ///
    /// This blocks for as long as a write takes, on purpose: with no `await` inside, it cannot be
    /// cancelled half way. A server with many callers would give it a thread of its own.
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut Conversations) -> Result<R>) -> Result<R> {
        let mut conversations = self.conversations.lock().unwrap_or_else(PoisonError::into_inner);
        let _alone = Lock::take(&self.lock)?;
        let before = conversations.journal.last();
        let outcome = conversations.catch_up().and_then(|()| work(&mut conversations));
        if conversations.journal.last() != before {
            self.grew.notify_waiters();
        }
        outcome
    }

    pub(crate) fn record(&self, name: &str, event: Event) -> Result<Id> {
        self.with(|conversations| conversations.record(name, event))
    }

    /// Waits until `look` finds something.
    pub(crate) async fn until<R>(
        &self,
        look: impl Fn(&Conversations) -> Result<Option<R>>,
    ) -> Result<R> {
        loop {
            // Listen before looking, or an event between the two would go unheard.
            let grew = self.grew.notified();
            if let Some(found) = self.with(|conversations| look(conversations))? {
                return Ok(found);
            }
            tokio::time::timeout(LOOK_AGAIN, grew).await.ok();
        }
    }
}
