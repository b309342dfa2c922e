//! Above the loop: one history, and one prompt after another.

use anyhow::Result;
use models::{Message, Prompt};
use terminal::Event;
use tokio_util::sync::CancellationToken;

use crate::Agent;

/// All that has been said so far. This is all the memory there is: an [`Agent`] has none.
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    history: Vec<Message>,
    /// Which files the history has shown the model. From s02 on, it may replace only those.
    pub seen: disk::Seen,
}

impl Conversation {
    /// One in which nothing has been said.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that carries on from `history`.
    pub fn resume(history: Vec<Message>) -> Self {
        Self { history, ..Self::default() }
    }

    /// The messages, oldest first.
    pub fn history(&self) -> &[Message] {
        &self.history
    }

    /// Says `prompt` to `agent`, and returns its answer. After an error or a `stop`, the
    /// conversation can take another turn.
    pub async fn take_turn(
        &mut self,
        agent: &Agent,
        prompt: impl Into<Prompt>,
        stop: &CancellationToken,
    ) -> Result<String> {
        let prompt = prompt.into();
        terminal::report(Event::Prompt(&prompt));
        self.history.push(prompt.into());
        let answer = self.seen.during(agent.run(&mut self.history, stop)).await;
        // A prompt that got no reply must not go out again with the next one. It may be too
        // long, or the user may have stopped it for a good reason.
        self.history.pop_if(|last| matches!(last, Message::User(_)));
        answer
    }
}
