//! `Agent(model, Batch(Gate(policy, Router[native tools, MCP tools])))`

mod copies;
mod demo;
mod grid;
mod second_host;

use std::{env::current_exe, process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, native_tools};
use s07_permissions::{AtTerminal, Gate};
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

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    #[command(flatten)]
    agent: terminal::Flags,
    #[command(flatten)]
    gate: s07_permissions::Flags,
    #[command(flatten)]
    mcp: s19_mcp::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(s02_tools::commands::Command),
    /// Drive every (model, tool) pair, and count the pieces
    Payoff,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(servers::Bundled),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags.agent, async {
        if matches!(command, None | Some(Command::Payoff)) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
        }
        match command {
            None => demo::run(&current_exe()?).await,
            Some(Command::Payoff) => grid::run(&current_exe()?).await,
            Some(Command::Serve(server)) => {
                server.serve(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Use(command)) => {
                command.check(&flags.agent)?;
                host(command, &flags).await
            }
        }
    })
}

async fn host(command: s02_tools::commands::Command, flags: &Flags) -> Result<()> {
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let policy = flags.gate.policy(&workspace).await?;
    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let gate = Gate::new(policy, router.clone(), AtTerminal);

    let outcome = match command {
        s02_tools::commands::Command::Talk(talk) => {
            let model = flags.agent.model()?;
            router.set_max_tools(model.max_tools()).await;
            talk.run(&agent(&flags.agent, model, Batch::new(gate))).await
        }
        other => commands::run(other, &flags.agent, gate, &router).await,
    };
    registry.close().await;
    outcome
}
