//! `Agent(model, Batch(Gate(policy, Router[native tools, MCP tools])))`

mod copies;
mod demo;
mod grid;
mod second_host;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::Parser;
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::cli::{Command, Flags, Startup};
use s19_mcp::{Registry, Router, commands};

/// s19: an agent that is also an MCP host. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    let host = async |command| host(command, &flags).await;
    let work = command.unwrap_or_default().run(&flags, demo::run(), grid::run(), host);
    terminal::run(&flags.agent, work)
}

async fn host(command: ToolCommand, flags: &Flags) -> Result<()> {
    let Startup { workspace, policy, entries, .. } = flags.startup().await?;

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let gate = Gate::new(policy, router.clone(), AtTerminal);

    let outcome = match command {
        ToolCommand::Talk(talk) => {
            let model = flags.agent.model()?;
            router.set_max_tools(model.max_tools()).await;
            talk.run(&agent(&flags.agent, model, Batch::new(gate))).await
        }
        other => commands::run(other, &flags.agent, gate, &router).await,
    };
    registry.close().await;
    outcome
}
