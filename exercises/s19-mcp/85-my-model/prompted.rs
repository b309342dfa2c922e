//! An adapter of your own, for a model that takes only text.

use anyhow::{Result, bail};
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall};

/// Gives tools to a model that has no tools field.
pub struct Prompted(pub Box<dyn Model>);

#[async_trait]
impl Model for Prompted {
    fn name(&self) -> String {
        self.0.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        // Exercise my-model: put the tools and the history into text, and read calls out of text.
        bail!(crate::NotWritten)
    }
}
