//! The same journal, for a program whose user is at the keyboard. It reads only what it needs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use disk::Lock;
use models::Message;

use crate::store::beside::{self, Claim};
use crate::store::{self, Catalog, Conversations, Ending, Event, State, Store};

/// The conversations under a home folder.
#[derive(Clone)]
pub struct LocalStore {
    home: PathBuf,
}

/// What is known of a conversation that has not been opened.
pub struct Listed {
    /// Its name.
    pub name: String,
    /// How many messages it has.
    pub messages: usize,
    /// Whether the model has ever replied in it.
    pub is_answered: bool,
    /// The message that it begins with, if that was asked for.
    pub opening: Option<Message>,
}

/// One conversation, which nobody else can add to while this lives. If it is dropped in the middle
/// of a turn, whoever next reads the conversation ends that turn.
pub struct LocalConversation {
    store: Store,
    name: String,
    /// The sign of life of the turn that is under way.
    turn: Option<Lock>,
    _claim: Option<Claim>,
}

impl LocalStore {
    /// Touches no file yet.
    pub fn at(home: &Path) -> Self {
        Self { home: home.into() }
    }

    /// Those whose names are `wanted`, with the latest reply first. Only the first `openings` are
    /// read at all.
    pub fn list(&self, wanted: impl Fn(&str) -> bool, openings: usize) -> Result<Vec<Listed>> {
        if !self.folder().exists() {
            return Ok(Vec::new());
        }
        let _alone = store::lock(&self.folder())?;
        let mut catalog = Catalog::open(&self.folder())?;
        let mut places: Vec<_> = catalog.all.iter().filter(|(name, _)| wanted(name)).collect();
        places.sort_by_key(|(_, place)| place.reply.or(place.last()));
        let listed = places.into_iter().rev().map(|(name, place)| Listed {
            name: name.clone(),
            messages: place.messages,
            is_answered: place.reply.is_some(),
            opening: None,
        });
        let mut listed: Vec<_> = listed.collect();
        for each in listed.iter_mut().take(openings) {
            each.opening = catalog.opening(&each.name)?;
        }
        Ok(listed)
    }

    /// A new conversation, under a name that has never been used.
    pub fn create(&self, name: &str) -> Result<LocalConversation> {
        let store = Store::open(&self.home, Conversations::from_now_on)?;
        let claim = store.with(|_| Claim::take(&self.folder(), name))?;
        Ok(LocalConversation { store, name: name.into(), turn: None, _claim: Some(claim) })
    }

    /// One that exists, and that nobody else has open. Also ends a turn whose process has died.
    pub fn open(&self, name: &str) -> Result<LocalConversation> {
        let store = self.only(name)?;
        let claim = store.with(|all| {
            all.get(name)?;
            ensure!(all.state(name) == State::Idle, beside::taken(name));
            Claim::require_none(&self.folder(), name)?;
            // On a read-only disk there is no claim, and no need for one.
            Ok(Claim::take(&self.folder(), name).ok())
        })?;
        Ok(LocalConversation { store, name: name.into(), turn: None, _claim: claim })
    }

    /// Erases a conversation, and its folder.
    pub fn delete(&self, name: &str) -> Result<()> {
        self.only(name)?.with(|all| {
            // It is opened first, since to erase the last lines would break its mark's seal.
            let mut catalog = Catalog::open(&self.folder())?;
            all.delete(name)?;
            catalog.catch_up()
        })
    }

    /// Where a program may keep more about this conversation. It is deleted with it.
    pub fn folder_of(&self, name: &str) -> PathBuf {
        beside::folder_of(&self.folder(), name)
    }

    fn only(&self, name: &str) -> Result<Store> {
        Store::open(&self.home, |folder| Conversations::only(folder, name))
    }

    fn folder(&self) -> PathBuf {
        store::folder(&self.home)
    }
}

impl LocalConversation {
    /// What the model is sent again.
    pub fn history(&self) -> Result<Vec<Message>> {
        self.store.with(|all| all.history(&self.name))
    }

    /// Returns once the message is on the disk. A prompt begins a turn.
    pub fn record(&mut self, message: Message) -> Result<()> {
        match message {
            Message::User(prompt) => {
                self.turn = Some(self.store.with(|all| all.begin_turn(&self.name, prompt))?.1);
            }
            other => {
                self.turn.as_ref().context("no turn is under way")?;
                self.store.record(&self.name, Event::Message(other))?;
            }
        }
        Ok(())
    }

    /// Ends the turn, if one is under way, with the error that it ended in.
    pub fn end_turn(&mut self, error: Option<&anyhow::Error>) -> Result<()> {
        let Some(_alive) = self.turn.take() else { return Ok(()) };
        self.store.with(|all| all.end_turn(&self.name, Ending::of(error)))
    }

    /// Whether the journal has been removed or replaced since this was opened.
    pub fn is_gone(&self) -> bool {
        self.store.is_gone()
    }
}
