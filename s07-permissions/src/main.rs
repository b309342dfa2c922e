//! `Agent(model, Batch(Gate(policy, Pool)))`

mod demo;
mod grid;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, commands, native_tools};
use s07_permissions::{AtTerminal, Gate};

/// s07: an agent whose every call passes a gate. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    permissions: s07_permissions::Flags,
    #[command(flatten)]
    flags: terminal::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(commands::Command),
    /// Hold one rule against every (model, tool) pair
    Payoff,
}

fn main() -> ExitCode {
    let Cli { command, permissions, flags } = Cli::parse();
    terminal::run(&flags, async {
        if matches!(command, None | Some(Command::Payoff)) {
            permissions.refuse("the demo and the payoff have rules of their own")?;
        }
        match command {
            None => demo::run().await,
            Some(Command::Payoff) => grid::run().await,
            Some(Command::Use(command)) => run(command, &permissions, &flags).await,
        }
    })
}

async fn run(
    command: commands::Command,
    permissions: &s07_permissions::Flags,
    flags: &terminal::Flags,
) -> Result<()> {
    // The tools are no longer confined: whether a path is in bounds is now the gate's decision.
    let workspace = Workspace::open(&flags.workspace()?)?;
    let policy = permissions.policy(&workspace, &config::home()?).await?;
    let gate = Gate::new(policy, native_tools(&workspace), AtTerminal);
    match command {
        commands::Command::Talk(talk) => {
            talk.run(&agent(flags, flags.model()?, Batch::new(gate))).await
        }
        other => other.run(flags, gate).await,
    }
}
