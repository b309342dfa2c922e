//! The loop knows nothing of journals. It is handed a model and a toolbox that keep one.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall, ToolResult, ToolSpec};
use s01_loop::Toolbox;
use tokio_util::sync::CancellationToken;

use crate::store::{Event, Store};

/// A model or a toolbox, with all that it returns written to one conversation.
pub struct Recorded<T> {
    inner: T,
    store: Arc<Store>,
    conversation: String,
}

impl<T> Recorded<T> {
    pub(crate) fn new(inner: T, store: &Arc<Store>, conversation: &str) -> Self {
        Self { inner, store: store.clone(), conversation: conversation.into() }
    }
}

#[async_trait]
impl Model for Recorded<Arc<dyn Model>> {
    fn name(&self) -> String {
        self.inner.name()
    }

    fn max_tools(&self) -> usize {
        self.inner.max_tools()
    }

    /// The loop gets a reply only once it is on the disk, so no call ever runs unrecorded.
    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let reply = self.inner.reply(request).await?;
        self.store.record(&self.conversation, Event::Message(Message::Assistant(reply.clone())))?;
        Ok(reply)
    }
}

#[async_trait]
impl<T: Toolbox> Toolbox for Recorded<T> {
    async fn list(&self) -> Vec<ToolSpec> {
        self.inner.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        let results = self.inner.run(calls, stop).await;
        let event = Event::Message(Message::Results(results.clone()));
        if let Err(error) = self.store.record(&self.conversation, event) {
            // A toolbox cannot fail, but it can stop the turn.
            terminal::warn(format!("{error:#}"));
            stop.cancel();
        }
        results
    }
}
