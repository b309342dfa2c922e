//! The same store, for a program whose user is at the keyboard.

use std::{path::Path, sync::Arc};

use anyhow::{Result, ensure};
use disk::Lock;
use models::Message;

use crate::Recorded;
use crate::store::{Ending, State, Store};

/// The conversations under a home folder.
pub struct LocalStore(Arc<Store>);

/// A turn that is under way. If it is dropped, whoever next looks at the store ends it.
pub struct LocalTurn {
    store: Arc<Store>,
    name: String,
    _alive: Lock,
}

impl LocalStore {
    /// Also ends the turns of processes that have died.
    pub fn open(home: &Path) -> Result<Self> {
        Ok(Self(Arc::new(Store::open(home)?)))
    }

    /// Their names, the one last spoken in first.
    pub fn names(&self) -> Result<Vec<String>> {
        self.0.with(|all| {
            let mut names: Vec<String> = all.names().map(Into::into).collect();
            names.sort_by_cached_key(|name| all.get(name).ok()?.messages.last().copied());
            Ok(names.into_iter().rev().collect())
        })
    }

    /// What the model is sent again.
    pub fn history(&self, name: &str) -> Result<Vec<Message>> {
        self.0.with(|all| all.history(name))
    }

    /// Returns once the prompt is on the disk.
    pub fn begin_turn(&self, name: &str, prompt: &str) -> Result<LocalTurn> {
        let (_, alive) = self.0.with(|all| {
            ensure!(all.state(name) == State::Idle, "{name} is in a turn in another process");
            all.begin_turn(name, prompt.into())
        })?;
        Ok(LocalTurn { store: self.0.clone(), name: name.into(), _alive: alive })
    }
}

impl LocalTurn {
    /// A model or a toolbox, with all that it returns written to this conversation.
    pub fn recorded<T>(&self, inner: T) -> Recorded<T> {
        Recorded::new(inner, &self.store, &self.name)
    }

    /// Ends it, with the error that it ended in, if any.
    pub fn end(self, error: Option<&anyhow::Error>) -> Result<()> {
        self.store.with(|all| all.end_turn(&self.name, Ending::of(error)))
    }
}
