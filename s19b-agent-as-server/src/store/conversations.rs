//! What the journal adds up to: which conversations exist, which are in a turn, and what waits.
//!
//! None of this is stored. It is worked out from the events, by `Index::apply` alone, so a process
//! that has just started and one that has run for a week agree.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use disk::Lock;
use models::{Message, Output, ToolCall};
use serde::Serialize;

use super::{
    beside::{self, Claim},
    catalog::Catalog,
    event::{Decision, Ending, Event, Id},
    journal::{Entry, Journal},
};

/// Each turn is a model at work, and a caller in a loop can start them far faster than they end.
const MAX_OPEN_TURNS: usize = 64;

#[derive(Default)]
pub(crate) struct Conversation {
    lines: Vec<Id>,
    pub(crate) messages: Vec<Id>,
    pub(crate) last_ending: Option<Ending>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Idle,
    Running,
    /// In a turn, with a call that waits at the gate.
    Waiting,
}

/// A turn that has begun and not ended.
struct OpenTurn {
    began: Id,
    /// What it has asked at the gate, and the answers so far.
    requests: BTreeMap<Id, Option<Decision>>,
    /// Nobody runs it any more, but its end could not be written.
    dead: bool,
}

impl OpenTurn {
    fn unanswered(&self) -> impl Iterator<Item = Id> {
        let waiting = self.requests.iter().filter(|(_, decision)| decision.is_none() && !self.dead);
        waiting.map(|(&id, _)| id)
    }
}

#[derive(Default)]
struct Index {
    all: BTreeMap<String, Conversation>,
    open: BTreeMap<String, OpenTurn>,
}

impl Index {
    fn apply(&mut self, id: Id, Entry { conversation: name, event, .. }: Entry) {
        let conversation = self.all.entry(name.clone()).or_default();
        conversation.lines.push(id);
        match (event, self.open.get_mut(&name)) {
            (Event::Message(Message::User(_)), _) => {
                conversation.messages.push(id);
                self.open
                    .insert(name, OpenTurn { began: id, requests: BTreeMap::new(), dead: false });
            }
            (Event::Message(_), Some(_)) => conversation.messages.push(id),
            (Event::Asked(_), Some(turn)) => drop(turn.requests.insert(id, None)),
            (Event::Answered { request, decision }, Some(turn)) => {
                turn.requests.insert(request, Some(decision));
            }
            (Event::Ended(ending), _) => {
                conversation.last_ending = Some(ending);
                self.open.remove(&name);
            }
            (Event::Deleted, _) => {
                self.all.remove(&name);
                self.open.remove(&name);
            }
            // The line that began this turn is damaged, and the rest makes no sense without it.
            (_, None) => {}
        }
    }

    /// Shows a turn as ended though the journal does not say so yet. False if it did already.
    fn mark_dead(&mut self, name: &str) -> bool {
        let Some((turn, conversation)) = self.open.get_mut(name).zip(self.all.get_mut(name)) else {
            return false;
        };
        conversation.last_ending = Some(Ending::Interrupted);
        !std::mem::replace(&mut turn.dead, true)
    }
}

/// The journal and its index.
pub(crate) struct Conversations {
    folder: PathBuf,
    pub(crate) journal: Journal,
    index: Index,
}

impl Conversations {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.into(), journal: Journal::open(folder)?, index: Index::default() })
    }

    /// Knows nothing of what is in the journal already.
    pub(crate) fn from_now_on(folder: &Path) -> Result<Self> {
        let mut none = Self::open(folder)?;
        none.journal.skip_all()?;
        Ok(none)
    }

    /// Knows only one of the conversations that are in the journal already.
    pub(crate) fn only(folder: &Path, name: &str) -> Result<Self> {
        let (Catalog { mut journal, mut all }, mut index) =
            (Catalog::open(folder)?, Index::default());
        for run in all.remove(name).unwrap_or_default().runs {
            journal.recall(run, |id, entry| index.apply(id, entry))?;
        }
        Ok(Self { folder: folder.into(), journal, index })
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Conversation> {
        self.index.all.get(name).with_context(|| {
            let name = disk::head(name, 200);
            format!("there is no conversation {name:?}; conversations_list shows those there are")
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.index.all.keys().map(String::as_str)
    }

    pub(crate) fn state(&self, name: &str) -> State {
        match self.index.open.get(name).filter(|turn| !turn.dead) {
            None => State::Idle,
            Some(turn) if turn.unanswered().next().is_some() => State::Waiting,
            Some(_) => State::Running,
        }
    }

    /// The requests that wait at a gate, each with its conversation.
    pub(crate) fn unanswered(&self) -> impl Iterator<Item = (&str, Id)> {
        let open = self.index.open.iter();
        open.flat_map(|(name, turn)| turn.unanswered().map(|id| (name.as_str(), id)))
    }

    pub(crate) fn decision(&self, name: &str, request: Id) -> Option<Decision> {
        *self.index.open.get(name)?.requests.get(&request)?
    }

    pub(crate) fn record(&mut self, name: &str, event: Event) -> Result<Id> {
        let written = self.journal.append(name, event);
        self.journal.read_new(|id, entry| self.index.apply(id, entry))?;
        written.map(|()| self.journal.last())
    }

    /// What the model is sent again: every prompt that got a reply, and what came of it.
    pub(crate) fn history(&self, name: &str) -> Result<Vec<Message>> {
        let is_prompt = |message: &Message| matches!(message, Message::User(_));
        let mut history = Vec::new();
        for &id in &self.get(name)?.messages {
            if let Some(Event::Message(message)) = self.event(id)? {
                if is_prompt(&message) {
                    history.pop_if(|last| is_prompt(last));
                }
                history.push(message);
            }
        }
        history.pop_if(|last| is_prompt(last));
        // Whole turns need no mending, but a line may have been damaged since.
        models::repair(&mut history);
        Ok(history)
    }

    /// Records the user's message. Whoever runs the turn holds the lock, as a sign of life.
    pub(crate) fn begin_turn(&mut self, name: &str, text: String) -> Result<(Id, Lock)> {
        ensure!(
            self.state(name) == State::Idle,
            "{name:?} is in the middle of a turn, so this message was not taken; \
             use events_wait until the turn has ended, then send it again"
        );
        ensure!(
            self.index.open.len() < MAX_OPEN_TURNS,
            "{MAX_OPEN_TURNS} turns are under way, which is the limit; wait for one to end"
        );
        let alive = Lock::take(&self.sign_of_life(self.journal.last() + 1))?;
        Ok((self.record(name, Event::Message(Message::User(text)))?, alive))
    }

    /// Fails if this conversation is one that only its user, at the keyboard, may carry on.
    pub(crate) fn require_servable(&mut self, name: &str) -> Result<&mut Self> {
        ensure!(
            !beside::folder_of(&self.folder, name).join(beside::RESTRICTIONS).exists(),
            "{name:?} has restrictions that a server cannot keep; use another name, or have the \
             user lift them with `full-agent chat --resume ID --lift all`"
        );
        Claim::require_none(&self.folder, name).map(|()| self)
    }

    /// Ends a turn, and first answers any calls that it left, or no vendor would take it again.
    pub(crate) fn end_turn(&mut self, name: &str, ending: Ending) -> Result<()> {
        let began = self.index.open.get(name).context("this turn has ended already")?.began;
        let last = self.get(name)?.messages.last().copied().unwrap_or(began);
        if let Some(Event::Message(Message::Assistant(reply))) = self.event(last)?
            && !reply.calls.is_empty()
        {
            let answer = |call: &ToolCall| Ok(call.answer(self.fate(name, last, call)?));
            let results = reply.calls.iter().map(answer).collect::<Result<_>>()?;
            self.record(name, Event::Message(Message::Results(results)))?;
        }
        self.record(name, Event::Ended(ending))?;
        fs::remove_file(self.sign_of_life(began)).ok();
        Ok(())
    }

    /// A call that was left may have run, unless the gate asked about it and never got a yes.
    fn fate(&self, name: &str, reply: Id, call: &ToolCall) -> Result<Output> {
        let mut answers = Vec::new();
        for (&id, &answer) in self.index.open[name].requests.range(reply..) {
            if let Some(Event::Asked(asked)) = self.event(id)?
                && (&asked.tool, &asked.arguments) == (&call.name, &call.arguments)
            {
                answers.push(answer);
            }
        }
        let may_have_run = answers.is_empty() || answers.contains(&Some(Decision::Allow));
        Ok(if may_have_run { Output::cancelled() } else { Output::not_run() })
    }

    /// Learns what other processes have written, and ends the turns of those that died.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.journal.read_new(|id, entry| self.index.apply(id, entry))?;
        let mut abandoned = Vec::new();
        for (name, turn) in &self.index.open {
            let sign = self.sign_of_life(turn.began);
            if !sign.exists() || Lock::try_take(&sign)?.is_some() {
                abandoned.push(name.clone());
            }
        }
        for name in abandoned {
            // On a full disk, reading goes on, and the next look tries again.
            if let Err(error) = self.end_turn(&name, Ending::Interrupted)
                && self.index.mark_dead(&name)
            {
                terminal::warn(error);
            }
        }
        Ok(())
    }

    /// The last line is for the other processes, whose indexes still hold the conversation.
    pub(crate) fn delete(&mut self, name: &str) -> Result<Id> {
        ensure!(
            self.state(name) == State::Idle,
            "{name:?} is in the middle of a turn; delete it once the turn has ended"
        );
        let lines = &self.get(name)?.lines;
        Claim::require_none(&self.folder, name)?;
        beside::remove(&beside::folder_of(&self.folder, name))?;
        self.journal.erase(name, lines)?;
        self.record(name, Event::Deleted)
    }

    fn event(&self, id: Id) -> Result<Option<Event>> {
        Ok(self.journal.read(id)?.map(|entry| entry.event))
    }

    fn sign_of_life(&self, turn: Id) -> PathBuf {
        self.folder.join(format!("turn-{turn}.lock"))
    }
}
