//! `Agent(model, Batch(Gate(policy, Router[native tools, MCP tools])))`, with servers that have
//! scopes, transports, states and logins.

mod demo;
mod grid;

use std::{env::current_exe, process::ExitCode};

use clap::{Parser, Subcommand};
use s19a_capability_layers::{Flags, commands};

/// s19a: an MCP host with all six layers. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Host(commands::Command),
    /// Drive every (model, tool) pair over each transport
    Payoff,
    /// Run a bundled MCP server
    #[command(subcommand)]
    Serve(commands::Serve),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags.agent, async {
        let exe = current_exe()?;
        match command {
            None => demo::run(&exe).await,
            Some(Command::Payoff) => grid::run(&exe).await,
            Some(Command::Serve(server)) => server.run(&flags.agent.workspace()?).await,
            Some(Command::Host(command)) => command.run(&flags, flags.setup(&exe)?).await,
        }
    })
}
