//! The checkpoints of s02.

#[cfg(unix)]
mod bash;
mod batch;
mod binary;
mod exercises;
mod files;
mod mended_calls;
mod pool;
mod unseen;

use models::{Output, ToolCall};
use s01_loop::Workspace;
use s02_tools::{Dispatch, Pool, native_tools};
use serde_json::Value;
use terminal::Scratch;

fn call(name: &str, arguments: Value) -> ToolCall {
    ToolCall { id: format!("{name} {arguments}"), name: name.into(), arguments }
}

/// The native tools, in a folder of their own.
struct Project {
    scratch: Scratch,
    pool: Pool,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::with_files(files).unwrap();
        Self { pool: native_tools(&Workspace::confined(scratch.path()).unwrap()), scratch }
    }

    async fn run(&self, name: &str, arguments: Value) -> Output {
        self.pool.run(&call(name, arguments)).await
    }

    /// Runs each call, and writes it out with its result.
    async fn transcript(&self, calls: &[ToolCall]) -> String {
        let mut text = String::new();
        for call in calls {
            let output = self.pool.run(call).await;
            let result = output.text().trim_end().replace('\n', "\n    ");
            text += &format!("{}\n    {}: {result}\n", call.id, output.status);
        }
        text
    }
}
