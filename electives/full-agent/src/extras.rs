//! What is kept with a conversation, besides its messages. Each is a file in its folder.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use compaction::{Compacting, Cut};
use disk::{Seen, SeenFiles};
use models::Message;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Parts, Restrictions, stored, undo::Undo};

const SUMMARY: &str = "summary.json";
const SEEN: &str = "seen.json";

#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) restrictions: Restrictions,
    pub(crate) undo: Undo,
    pub(crate) compacting: Option<Arc<Compacting>>,
    /// The journal lacks the start of the history, so what rests on that start is not kept.
    pub(crate) is_headless: bool,
    /// What the model has read. The conversation owns it, so it is known from the first turn on.
    seen: Option<Seen>,
    /// As in the file.
    stored: SeenFiles,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    cut: Cut,
}

impl Extras {
    pub(crate) fn new(parts: &Parts, compacting: &Arc<Compacting>) -> Self {
        let (restrictions, undo) = (parts.restrictions.clone(), parts.undo.clone());
        Self { restrictions, undo, compacting: Some(compacting.clone()), ..Self::default() }
    }

    /// After `/clear`.
    pub(crate) fn begin_again(&mut self) {
        (self.is_headless, self.seen, self.stored) = Default::default();
    }

    /// Without either file, work is only done again: a summary is written, or a file is read.
    pub(crate) fn restore(&mut self, history: &[Message], folder: &Path) {
        if let Some((Summary { cut }, compacting)) =
            load(&folder.join(SUMMARY)).zip(self.compacting.as_ref())
        {
            compacting.restore(history, cut);
        }
        self.stored = load(&folder.join(SEEN)).unwrap_or_default();
    }

    pub(crate) fn follow(&mut self, seen: Seen) {
        if self.seen.is_none() {
            seen.restore(&self.stored);
            self.seen = Some(seen);
        }
    }

    pub(crate) fn save_summary(&self, history: &[Message], folder: &Path) -> Result<()> {
        let compacting = self.compacting.as_ref().filter(|_| !self.is_headless);
        let cut = compacting.and_then(|compacting| compacting.unsaved(history));
        cut.map_or(Ok(()), |cut| stored::save(&folder.join(SUMMARY), &Summary { cut }))
    }

    pub(crate) fn save_seen(&mut self, folder: &Path) -> Result<()> {
        let now = self.seen.as_ref().filter(|_| !self.is_headless).map(Seen::files);
        if let Some(now) = now.filter(|now| *now != self.stored) {
            stored::save(&folder.join(SEEN), &now)?;
            self.stored = now;
        }
        Ok(())
    }
}

fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    stored::load(path).inspect_err(|error| terminal::warn(format!("{error:#}"))).ok()?
}
