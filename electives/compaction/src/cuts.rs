//! What has been decided: "a history that begins like this is sent beginning like that".
//!
//! The loop sends the whole history every time. Without this memory each request would be
//! compacted anew, at another place, and none would extend the one before.

use std::sync::{Mutex, MutexGuard};

use models::Message;

/// Past this, the conversation that has been quiet for longest must be compacted again.
const MAX_CONVERSATIONS: usize = 32;

#[derive(Default)]
pub(crate) struct Cuts(Mutex<Vec<Cut>>);

struct Cut {
    history: Vec<Message>,
    view: Vec<Message>,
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
        take(&mut cuts, history);
        // The prompt at the end will be taken back if it gets no reply.
        while let ([a @ .., last @ Message::User(_)], [b @ .., same]) = (history, view)
            && last == same
        {
            (history, view) = (a, b);
        }
        if history != view {
            cuts.push(Cut { history: history.to_vec(), view: view.to_vec() });
        }
        if cuts.len() > MAX_CONVERSATIONS {
            cuts.remove(0);
        }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Cut>> {
        self.0.lock().expect("nothing panics with the lock")
    }
}

/// Takes out the cut that covers most of `history`.
fn take(cuts: &mut Vec<Cut>, history: &[Message]) -> Option<Cut> {
    let fitting = (0..cuts.len()).filter(|&at| history.starts_with(&cuts[at].history));
    let best = fitting.max_by_key(|&at| cuts[at].history.len())?;
    Some(cuts.remove(best))
}
