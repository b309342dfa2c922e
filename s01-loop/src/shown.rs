//! The loop knows nothing of screens. It is handed a toolbox that does.

use async_trait::async_trait;
use models::{ToolCall, ToolResult, ToolSpec};
use terminal::Event;
use tokio_util::sync::CancellationToken;

use crate::Toolbox;

/// A toolbox whose results also go to the transcript and the trace.
pub struct Shown<T>(pub T);

#[async_trait]
impl<T: Toolbox> Toolbox for Shown<T> {
    async fn list(&self) -> Vec<ToolSpec> {
        self.0.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        let results = self.0.run(calls, stop).await;
        for (call, result) in calls.iter().zip(&results) {
            terminal::report(Event::Result { call, output: &result.output });
        }
        results
    }
}
