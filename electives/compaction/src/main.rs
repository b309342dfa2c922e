//! `Agent(Compacting(model), Batch(Gate(policy, Pool)))`

mod demo;
mod grid;
mod logs;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use compaction::Compacting;
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, commands, native_tools};
use s07_permissions::{AtTerminal, Gate};
use session::Session;

/// An agent whose task may outgrow the model's window. With no command, it runs the demo.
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
    compaction: compaction::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(commands::Command),
    /// Give every model a task that is ten windows long
    Payoff,
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags.agent, async {
        if matches!(command, None | Some(Command::Payoff)) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
            if flags.compaction.context_window.is_some() {
                terminal::warn("--context-window is not used: this has a window of its own");
            }
        }
        match command {
            None => demo::run().await,
            Some(Command::Payoff) => grid::run().await,
            Some(Command::Use(command)) => run(command, &flags).await,
        }
    })
}

async fn run(command: commands::Command, flags: &Flags) -> Result<()> {
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let policy = flags.gate.policy(&workspace, &config::home()?).await?;
    let gate = Gate::new(policy, native_tools(&workspace), AtTerminal);
    let commands::Command::Talk(talk) = command else {
        return command.run(&flags.agent, gate).await;
    };

    // The agent asks it for replies, and the session hands it `/compact`.
    let model = Arc::new(Compacting::new(flags.agent.model()?, flags.compaction.context_window));
    let agent = agent(&flags.agent, Box::new(model.clone()), Batch::new(gate));
    Session::new(&agent).with(&*model).run(talk).await
}
