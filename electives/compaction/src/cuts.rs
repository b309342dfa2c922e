//! What has been decided: "a history that begins like this is sent beginning like that".
//!
//! The loop sends the whole history every time. Without this memory each request would be
//! compacted anew, at another place, and none would extend the one before.

use std::sync::{Mutex, MutexGuard};

use models::Message;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Compacting;

/// Past this, the conversation that has been quiet for longest must be compacted again.
const MAX_CONVERSATIONS: usize = 32;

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

#[derive(Default)]
pub(crate) struct Cuts(Mutex<Vec<Known>>);

struct Known {
    history: Vec<Message>,
    view: Vec<Message>,
    is_saved: bool,
}

impl Cuts {
    /// The view that was last made of this history, and all that has been said since.
    pub(crate) fn view(&self, history: &[Message]) -> Vec<Message> {
        let mut cuts = self.all();
        let Some(cut) = take(&mut cuts, history) else { return history.to_vec() };
        let view = [&cut.view, &history[cut.history.len()..]].concat();
        cuts.push(cut);
        view
    }

    pub(crate) fn remember(&self, mut history: &[Message], mut view: &[Message]) {
        let mut cuts = self.all();
        let mut covered = take(&mut cuts, history).map_or(Vec::new(), |cut| cut.history);
        // The prompt at the end will be taken back if it gets no reply.
        while let ([a @ .., last @ Message::User(_)], [b @ .., same]) = (history, view)
            && last == same
        {
            (history, view) = (a, b);
        }
        if history != view {
            covered.truncate(history.len());
            covered.extend_from_slice(&history[covered.len()..]);
            cuts.push(Known { history: covered, view: view.to_vec(), is_saved: false });
        }
        if cuts.len() > MAX_CONVERSATIONS {
            cuts.remove(0);
        }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Known>> {
        self.0.lock().expect("nothing panics with the lock")
    }
}

/// Takes out the cut that covers most of `history`.
fn take(cuts: &mut Vec<Known>, history: &[Message]) -> Option<Known> {
    let fitting = (0..cuts.len()).filter(|&at| begins_with(history, &cuts[at].history));
    let best = fitting.max_by_key(|&at| cuts[at].history.len())?;
    Some(cuts.remove(best))
}

/// This is asked at every request, so to read the whole history would make each dearer than the
/// last. Conversations that agree in every prompt, in every reply's length and bill, and in their
/// latest messages, are the same one.
fn begins_with(history: &[Message], start: &[Message]) -> bool {
    const LATEST: usize = 4;
    let is_like = |pair: (&Message, &Message)| match pair {
        (Message::Assistant(a), Message::Assistant(b)) => {
            a.text.len() == b.text.len() && a.usage == b.usage
        }
        (Message::Results(a), Message::Results(b)) => a.len() == b.len(),
        (a, b) => a == b,
    };
    let older = start.len().saturating_sub(LATEST);
    history.get(older..start.len()) == Some(&start[older..])
        && history.iter().zip(&start[..older]).all(is_like)
}
