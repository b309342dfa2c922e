//! One turn's calls: side by side where that is safe, and in order where it is not.
//!
//! ```text
//! asked:  read a, read b, write a, read a, read c
//! run:    [read a, read b]  then  [write a]  then  [read a, read c]
//! ```

use async_trait::async_trait;
use futures_util::future::join_all;
use models::{Output, ToolCall, ToolResult, ToolSpec};
use s01_loop::Toolbox;
use tokio_util::sync::CancellationToken;

use crate::{Dispatch, stopping::run_unless_stopped};

/// The most calls that run at one time.
const SIDE_BY_SIDE: usize = 16;

/// Makes a toolbox out of anything that can handle one call.
pub struct Batch<D>(D);

#[async_trait]
impl<D: Dispatch> Toolbox for Batch<D> {
    async fn list(&self) -> Vec<ToolSpec> {
        disk::Seen::settle(); // The model is about to be asked, with all that it has read.
        self.0.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        let mut results = Vec::new();
        while results.len() < calls.len() {
            let group = self.next_group(&calls[results.len()..]);
            // `join_all` returns results in the order asked, whichever call ends first.
            results.extend(join_all(group.iter().map(|call| self.answer(call, stop))).await);
        }
        results
    }
}

impl<D: Dispatch> Batch<D> {
    /// Schedules calls over `tools`.
    pub fn new(tools: D) -> Self {
        Self(tools)
    }

    /// The leading calls that change nothing, or else just the first call.
    fn next_group<'a>(&self, waiting: &'a [ToolCall]) -> &'a [ToolCall] {
        let safe = |call: &&ToolCall| self.0.effect(call).is_ok_and(|e| e.changes_nothing());
        let count = waiting.iter().take(SIDE_BY_SIDE).take_while(safe).count();
        &waiting[..count.max(1)]
    }

    /// Once `stop` is cancelled, a running call is dropped and a waiting one never starts.
    async fn answer(&self, call: &ToolCall, stop: &CancellationToken) -> ToolResult {
        if stop.is_cancelled() {
            return call.answer(Output::not_run());
        }
        let output = run_unless_stopped(self.0.run(call), stop).await;
        disk::Seen::deliver(|| output.text());
        call.answer(output)
    }
}
