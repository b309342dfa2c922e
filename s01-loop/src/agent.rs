//! The loop. The model only ever asks; the host is the one that acts.

use std::sync::Arc;

use anyhow::{Result, bail};
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall, ToolResult, ToolSpec};
use terminal::Interrupted;
use tokio_util::sync::CancellationToken;

const SYSTEM: &str = "You are a careful assistant at work in the user's project folder. \
    Use the tools to find things out; do not guess. Give paths relative to that folder.";

/// The tools that an agent can use.
#[async_trait]
pub trait Toolbox: Send + Sync {
    /// What to tell the model about them.
    async fn list(&self) -> Vec<ToolSpec>;

    /// Runs one turn's calls, and returns one result for each, in the order asked.
    ///
    /// This cannot fail. A tool's failure is a result, which the model reads and can act on.
    /// So is being stopped: vendors refuse a history in which a call has no answer.
    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult>;
}

/// A model, a toolbox, and the loop between them.
pub struct Agent {
    model: Box<dyn Model>,
    toolbox: Box<dyn Toolbox>,
    max_turns: usize,
}

impl Agent {
    /// An agent that gives the model up to 50 turns for each task.
    pub fn new(model: Box<dyn Model>, toolbox: impl Toolbox + 'static) -> Self {
        Self { model, toolbox: Box::new(toolbox), max_turns: 50 }
    }

    /// Sets how many turns the model gets for each task.
    pub fn max_turns(self, max_turns: usize) -> Self {
        Self { max_turns, ..self }
    }

    /// Carries `history` on until the model answers in words, and returns those words.
    ///
    /// However this ends, every call in `history` has its result, so the conversation can go on.
    pub async fn run(
        &self,
        history: &mut Vec<Message>,
        stop: &CancellationToken,
    ) -> Result<String> {
        for _ in 0..self.max_turns {
            let Some(reply) = stop.run_until_cancelled(self.ask_model(history)).await else {
                bail!(Interrupted);
            };
            let reply = reply?;
            history.push(Message::Assistant(reply.clone()));

            if reply.calls.is_empty() {
                return Ok(reply.text);
            }

            let results = self.toolbox.run(&reply.calls, stop).await;
            history.push(Message::Results(results));
        }
        bail!("no answer after {} turns; raise --max-turns to allow more", self.max_turns)
    }

    /// The model remembers nothing, so it gets the whole history and the tool list every time.
    async fn ask_model(&self, history: &[Message]) -> Result<Reply> {
        let tools = self.toolbox.list().await;
        self.model.reply(Request { system: SYSTEM, messages: history, tools: &tools }).await
    }
}

/// Several agents can share one toolbox.
#[async_trait]
impl<T: Toolbox + ?Sized> Toolbox for Arc<T> {
    async fn list(&self) -> Vec<ToolSpec> {
        T::list(self).await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        T::run(self, calls, stop).await
    }
}
