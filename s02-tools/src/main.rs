//! `Agent(model, Batch(Pool[read_file, write_file, edit_file, bash]))`

mod demo;
mod grid;
mod hand_wired;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, Pool, ReadFile, commands, native_tools};

/// s02: an agent with a pool of four tools. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Let a live model write files and run commands, though nothing here asks you first
    #[arg(long, global = true)]
    unguarded: bool,
    #[command(flatten)]
    flags: terminal::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(commands::Command),
    /// Drive every (model, tool) pair, and count the pieces
    Payoff,
}

fn main() -> ExitCode {
    let Cli { command, unguarded, flags } = Cli::parse();
    terminal::run(&flags, run(command, unguarded, &flags))
}

async fn run(command: Option<Command>, unguarded: bool, flags: &terminal::Flags) -> Result<()> {
    let command = match command {
        None => return demo::run().await,
        Some(Command::Payoff) => return grid::run().await,
        Some(Command::Use(command)) => command,
    };
    let workspace = Workspace::confined(&flags.workspace()?)?;
    let by_hand = matches!(command, commands::Command::Call(_));

    let pool = if flags.model_is_live() && !unguarded && !by_hand {
        terminal::note(
            "A live model gets only read_file here. --unguarded gives it all four tools.",
        );
        Pool::default().with(ReadFile(workspace))?
    } else {
        native_tools(&workspace)
    };
    match command {
        commands::Command::Talk(talk) => {
            let agent = agent(flags, flags.model()?, Batch::new(pool));
            talk.run(&agent).await
        }
        // `tools` and `call` need no model.
        other => other.run(flags, pool).await,
    }
}
