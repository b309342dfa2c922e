//! A native tool of your own.

use anyhow::{Context, Result};
use async_trait::async_trait;
use models::Output;
use s01_loop::Workspace;
use s02_tools::{Effect, Pool, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_BYTES: u64 = 32 << 20;

/// `pool`, with `count_lines` in it.
pub fn add_count_lines(pool: Pool, workspace: &Workspace) -> Result<Pool> {
    pool.with(CountLines(workspace.clone()))
}

struct CountLines(Workspace);

#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
}

#[async_trait]
impl Tool for CountLines {
    type Args = Args;

    fn name(&self) -> &str {
        "count_lines"
    }

    fn description(&self) -> &str {
        "Count the lines of a text file."
    }

    fn effect(&self, args: &Args) -> Effect {
        Effect::Read(self.0.root().join(&args.path))
    }

    async fn run(&self, Args { path }: Args) -> Result<Output> {
        let file = disk::read_text(&self.0.resolve(&path)?, MAX_BYTES)
            .with_context(|| format!("cannot read {path}"))?;
        Ok(Output::ok(format!("{path}: {} lines", file.text.lines().count())))
    }
}
