//! What has been decided: "a history that begins like this is sent beginning like that".
//!
//! The loop sends the whole history every time. Without this memory each request would be
//! compacted anew, at another place, and none would extend the one before.

use std::sync::{Mutex, MutexGuard};

use models::Message;

/// Past this, the conversation that has been quiet for longest must be compacted again.
const MAX_CONVERSATIONS: usize = 32;

#[derive(Default)]
pub(crate) struct Cuts(Mutex<Vec<Known>>);

pub(crate) struct Known {
    pub(crate) history: Vec<Message>,
    pub(crate) view: Vec<Message>,
    pub(crate) is_saved: bool,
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

    pub(crate) fn all(&self) -> MutexGuard<'_, Vec<Known>> {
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
pub(crate) fn begins_with(history: &[Message], start: &[Message]) -> bool {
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
