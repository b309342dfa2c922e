//! A summary that outlives the process.

use models::Message;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Compacting;
use crate::cuts::{Known, begins_with};

/// A view, with its summary, in a form that can be stored. A summary is paid for, so a program that
/// stores a conversation should store its latest `Cut` too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    /// How many messages the view stands for, and a fingerprint of them.
    covers: usize,
    of: String,
    view: Vec<Message>,
}

impl Compacting {
    /// The view of `history`, if it has changed since this was last asked.
    pub fn unsaved(&self, history: &[Message]) -> Option<Cut> {
        let mut cuts = self.cuts.all();
        let cut =
            cuts.iter_mut().rfind(|cut| !cut.is_saved && begins_with(history, &cut.history))?;
        cut.is_saved = true;
        let (covers, of) = (cut.history.len(), fingerprint(&cut.history));
        Some(Cut { covers, of, view: cut.view.clone() })
    }

    /// Takes back what [`unsaved`](Self::unsaved) gave, and says whether it could. If `history` no
    /// longer begins as it did, it will be compacted afresh.
    pub fn restore(&self, history: &[Message], cut: Cut) -> bool {
        let covered = history.get(..cut.covers).filter(|it| fingerprint(it) == cut.of);
        let Some(history) = covered else { return false };
        self.cuts.all().push(Known { history: history.to_vec(), view: cut.view, is_saved: true });
        true
    }
}

/// Of the words and the calls' ids: enough to know a history again, whatever else a release stores.
fn fingerprint(history: &[Message]) -> String {
    let mut hash = Sha256::new();
    for message in history {
        match message {
            Message::User(text) => hash.update(text),
            Message::Assistant(reply) => hash.update(&reply.text),
            Message::Results(results) => results.iter().for_each(|it| hash.update(&it.call_id)),
        }
        hash.update([0]);
    }
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
