//! The server that every client is measured against: this binary, on `rmcp`.

use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use models::Output;
use s02_tools::{Effect, Pool, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 1)]
    tools: usize,
    #[arg(long, default_value_t = 0)]
    delay_secs: u64,
}

pub(crate) async fn serve(options: Options) -> Result<()> {
    std::thread::sleep(Duration::from_secs(options.delay_secs));
    let mut pool = Pool::default();
    for number in 1..options.tools {
        pool.add(Echo(format!("echo_{number}")))?;
    }
    wire::serve_stdio(servers::Toolset::new("echo", pool.with(Echo("echo".into()))?)).await
}

/// The command line that starts it.
pub(crate) fn command(options: &[&str]) -> Result<Vec<String>> {
    let exe = std::env::current_exe()?.display().to_string();
    Ok([&exe, "echo"].iter().chain(options).map(|word| word.to_string()).collect())
}

struct Echo(String);

#[derive(Deserialize, JsonSchema)]
struct Args {
    text: String,
}

#[async_trait]
impl Tool for Echo {
    type Args = Args;

    fn name(&self) -> &str {
        &self.0
    }

    fn description(&self) -> &str {
        "Gives the text back."
    }

    fn effect(&self, _: &Args) -> Effect {
        Effect::None
    }

    async fn run(&self, args: Args) -> Result<Output> {
        Ok(Output::ok(args.text))
    }
}
