//! Handling one call. The pool does it, and so can anything that wraps a pool.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use models::{Output, ToolCall, ToolSpec};

use crate::Effect;

/// A set of tools that takes one call at a time. `Batch` turns it into a `Toolbox`.
#[async_trait]
pub trait Dispatch: Send + Sync {
    /// What to tell the model, in the same order every time.
    async fn list(&self) -> Vec<ToolSpec>;

    /// What the call would do. Fails if there is no such tool, or the arguments are wrong.
    fn effect(&self, call: &ToolCall) -> Result<Effect>;

    /// Runs the call. Dropping the future stops it.
    async fn run(&self, call: &ToolCall) -> Output;
}

/// Several owners can share one set of tools.
#[async_trait]
impl<D: Dispatch + ?Sized> Dispatch for Arc<D> {
    async fn list(&self) -> Vec<ToolSpec> {
        D::list(self).await
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        D::effect(self, call)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        D::run(self, call).await
    }
}
