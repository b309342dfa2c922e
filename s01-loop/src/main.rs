//! `Agent(model, read_file)`

mod demo;
mod grid;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::{Agent, ReadFile, Shown, Workspace, commands};

/// s01: an agent loop with one tool. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: terminal::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Talk(commands::Talk),
    /// Drive every (model, tool) pair, and count the pieces
    Payoff,
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags, run(command, &flags))
}

async fn run(command: Option<Command>, flags: &terminal::Flags) -> Result<()> {
    match command {
        None => demo::run().await,
        Some(Command::Payoff) => grid::run().await,
        Some(Command::Talk(talk)) => {
            let read_file = ReadFile(Workspace::confined(&flags.workspace()?)?);
            let agent = Agent::new(flags.model()?, Shown(read_file)).max_turns(flags.max_turns);
            talk.run(&agent).await
        }
    }
}
