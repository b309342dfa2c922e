//! Each vendor has its own words for "too long", so our list of them will always be short. When a
//! request is refused for no reason that we know, and none as large has worked, we try with less.
//!
//! It is only a guess. So it is tried once, and teaches nothing about the window: what the vendor
//! objected to may just have been in a result that is now cleared.

use anyhow::{Error, Result};
use models::{Message, Reply, Request};

use crate::Compacting;
use crate::steps::tokens;
use crate::window::{Room, is_unexplained};

/// No model has less room than this, however small the requests that have worked.
const LEAST_ROOM: u64 = 2000;

impl Compacting {
    /// If that does not help, the error is still `refusal`, and the view stays as it was.
    pub(crate) async fn try_with_less(
        &self,
        request: Request<'_>,
        refusal: Error,
    ) -> Result<Reply> {
        let view = self.cuts.view(request.messages);
        let (size, fixed) = (tokens(&view), Request { messages: &[], ..request }.tokens());
        let taken = self.window.taken();
        if size + fixed <= taken {
            return Err(refusal);
        }
        // After a restart, only the history knows what has worked.
        let billed = view.iter().rev().find_map(|message| match message {
            Message::Assistant(reply) => Some(reply.usage?.input),
            _ => None,
        });
        let sure = match taken.max(billed.unwrap_or(0)).saturating_sub(fixed) {
            0 => size / 2,
            worked => worked.max(LEAST_ROOM).min(size * 3 / 4),
        };
        let short = match self.shrink(&view, Room { sure, most: sure }).await {
            Ok(short) if tokens(&short) < size => short,
            _ => return Err(refusal),
        };
        terminal::act("compact", "the model's refusal may have meant too long, so it gets less");
        let shorter = Request { messages: &short, ..request };
        match self.ask(shorter).await {
            Ok(reply) => {
                self.cuts.remember(request.messages, &short);
                self.window.doubt_all_above(shorter);
                Ok(reply)
            }
            Err(error) if is_unexplained(&error) => Err(refusal),
            Err(error) => Err(error),
        }
    }
}
