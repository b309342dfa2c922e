//! s02's commands, now saying who owns each tool.

use anyhow::Result;
use models::ToolSpec;
use s02_tools::commands::{Command, exit_with};
use s02_tools::{Batch, Dispatch};
use serde::Serialize;

use crate::{Router, Source, StandardResult};

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    spec: ToolSpec,
    #[serde(flatten)]
    source: Source,
}

/// Runs a command. Calls go to `gate`; the `router` inside it is only asked about its table.
pub async fn run(
    command: Command,
    flags: &terminal::Flags,
    gate: impl Dispatch + 'static,
    router: &Router,
) -> Result<()> {
    match command {
        Command::Talk(talk) => {
            let model = flags.model()?;
            router.set_max_tools(model.max_tools()).await;
            talk.run(&s01_loop::commands::agent(flags, model, Batch::new(gate))).await
        }
        Command::Tools { json: true } => {
            let listed = |spec: ToolSpec| Listed { source: router.source(&spec.name), spec };
            terminal::print_json(&gate.list().await.into_iter().map(listed).collect::<Vec<_>>());
            Ok(())
        }
        Command::Call(call) => {
            let output = call.run(gate).await?;
            let status = output.status;
            terminal::print_json(&StandardResult::new(router.source(call.name()), output));
            exit_with(status)
        }
        plain => plain.run(flags, gate).await,
    }
}
