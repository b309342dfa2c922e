//! A hard edge: where each conversation's lines are, so that one can be read without the others.
//!
//! It is a cache, and holds nothing that was said. Whoever opens it adds the lines that are new.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use models::Message;
use serde::{Deserialize, Serialize};

use super::event::{Event, Id};
use super::journal::{Entry, Journal};
use super::shortcut::{self, Mark, Run};

const FILE: &str = "catalog.json";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(super) runs: Vec<Run>,
    pub(crate) messages: usize,
    /// The model's last reply.
    pub(crate) reply: Option<Id>,
}

pub(crate) struct Catalog {
    /// It has been read to its end, but for what was skipped.
    pub(super) journal: Journal,
    pub(crate) all: BTreeMap<String, Place>,
}

impl Catalog {
    /// The caller holds the journal's lock.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let mut journal = Journal::open(folder)?;
        let (mark, all): (Mark, _) = shortcut::load(&folder.join(FILE)).unwrap_or_default();
        let all = if journal.skip_to(&mark)? { all } else { BTreeMap::new() };
        let mut catalog = Self { journal, all };
        catalog.catch_up()?;
        Ok(catalog)
    }

    pub(crate) fn catch_up(&mut self) -> Result<()> {
        let (before, all, mut begun) = (self.journal.last(), &mut self.all, Vec::new());
        self.journal.read_new(|id, Entry { conversation: name, event, .. }| {
            if matches!(event, Event::Deleted) {
                return drop(all.remove(&name));
            }
            let place = all.entry(name.clone()).or_default();
            place.messages += usize::from(matches!(event, Event::Message(_)));
            if matches!(event, Event::Message(Message::Assistant(_))) {
                place.reply = Some(id);
            }
            match place.runs.last_mut() {
                Some(run) if run.last + 1 == id => run.last = id,
                _ => {
                    place.runs.push(Run { first: id, last: id, start: 0 });
                    begun.push(name);
                }
            }
        })?;
        begun.sort();
        begun.dedup();
        for name in begun {
            let runs = all.get_mut(&name).into_iter().flat_map(|place| &mut place.runs);
            for run in runs.filter(|run| run.first > before) {
                run.start = self.journal.span(run.first).start;
            }
        }
        if self.journal.last() > before {
            let cached = (self.journal.mark()?, &self.all);
            shortcut::save(&self.journal.path.with_file_name(FILE), &cached);
        }
        Ok(())
    }

    /// The message that a conversation begins with.
    pub(crate) fn opening(&mut self, name: &str) -> Result<Option<Message>> {
        let mut opening = None;
        if let Some(&run) = self.all.get(name).and_then(|place| place.runs.first()) {
            self.journal.recall(Run { last: run.first, ..run }, |_, entry| {
                if let Event::Message(message) = entry.event {
                    opening = Some(message);
                }
            })?;
        }
        Ok(opening)
    }
}

impl Place {
    /// Its last line.
    pub(crate) fn last(&self) -> Option<Id> {
        self.runs.last().map(|run| run.last)
    }
}
