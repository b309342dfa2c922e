//! The one way to the conversations, for every task of this process and beside any other process.
//!
//! `event.rs` says what can happen, `journal.rs` keeps it, and `conversations.rs` adds it up.
//! The hard edges, `shortcut.rs`, `catalog.rs` and `beside.rs`, are for the elective `full-agent`.

pub(crate) mod beside;
mod catalog;
mod conversations;
mod event;
mod journal;
mod shortcut;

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
    catalog::Catalog,
    conversations::{Conversations, State},
    event::{Decision, Ending, Event, Id, Request},
    journal::Entry,
};

/// Another process cannot wake us, so a waiter also looks at the file this often.
const LOOK_AGAIN: Duration = Duration::from_millis(200);

pub(crate) struct Store {
    folder: PathBuf,
    conversations: Mutex<Conversations>,
    grew: Notify,
}

pub(crate) fn folder(home: &Path) -> PathBuf {
    home.join("conversations")
}

/// Nobody else reads or writes the journal while this is held.
pub(crate) fn lock(folder: &Path) -> Result<Lock> {
    Lock::take(&folder.join("journal.lock"))
}

impl Store {
    /// `read` says which of the conversations are wanted.
    pub(crate) fn open(
        home: &Path,
        read: impl FnOnce(&Path) -> Result<Conversations>,
    ) -> Result<Self> {
        let folder = folder(home);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let _alone = lock(&folder)?;
        let mut conversations = read(&folder)?;
        conversations.catch_up()?;
        Ok(Self { folder, conversations: Mutex::new(conversations), grew: Notify::new() })
    }

    /// Runs `work` on the latest state, which nobody else can change until it returns.
    ///
    /// This blocks for as long as a write takes, on purpose: with no `await` inside, it cannot be
    /// cancelled half way. A server with many callers would give it a thread of its own.
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut Conversations) -> Result<R>) -> Result<R> {
        let mut conversations = self.conversations.lock().unwrap_or_else(PoisonError::into_inner);
        let _alone = lock(&self.folder)?;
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

    pub(crate) fn is_gone(&self) -> bool {
        let conversations = self.conversations.lock().unwrap_or_else(PoisonError::into_inner);
        let _alone = lock(&self.folder);
        conversations.journal.length().is_err()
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
