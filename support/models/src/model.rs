//! What a model is, as far as an agent cares: a conversation goes in, one reply comes out.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use async_trait::async_trait;
use serde_json::Value;

use crate::{Message, Reply, ToolSpec};

/// Anything that can take the model's turn in a conversation.
#[async_trait]
pub trait Model: Send + Sync {
    /// A name to show to people. A stand-in says here that it is one.
    fn name(&self) -> String;

    /// Takes one turn. A reply that was cut off is an error, so half a call is never run.
    /// The models in this crate fail with a [`Failure`](crate::Failure).
    async fn reply(&self, request: Request<'_>) -> Result<Reply>;

    /// The most tools that one request may declare.
    fn max_tools(&self) -> usize {
        usize::MAX
    }
}

/// Several owners can share one model.
#[async_trait]
impl<T: Model + ?Sized> Model for Arc<T> {
    fn name(&self) -> String {
        T::name(self)
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        T::reply(self, request).await
    }

    fn max_tools(&self) -> usize {
        T::max_tools(self)
    }
}

/// Everything that the model knows. It remembers nothing, so each request carries it all again.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Standing instructions.
    pub system: &'a str,
    /// The conversation so far.
    pub messages: &'a [Message],
    /// The tools that it may ask for.
    pub tools: &'a [ToolSpec],
}

/// Hears what happens while a reply is on its way.
pub type Listener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// Something that happened on the way to a reply.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// This body went to the vendor. Keys travel in headers, so it holds none.
    Sent(&'a Value),
    /// A little more of the reply's text arrived.
    Text(&'a str),
    /// The whole reply in the vendor's format, put together from its stream.
    Received(&'a Value),
    /// The request failed in a way that may pass, and will be sent again.
    Retrying {
        /// What the vendor said.
        reason: &'a str,
        /// How long until the next try.
        wait: Duration,
    },
    /// Something in the reply was wrong but plain in its meaning, and was mended as this says.
    Mended(&'a str),
}

/// A listener that ignores everything.
pub fn silent() -> Listener {
    Arc::new(|_| {})
}
