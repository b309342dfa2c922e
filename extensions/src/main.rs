//! s19's payoff grid, with whichever extensions are written.

mod grid;
#[path = "../plugin/server.rs"]
mod words;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// With no command, it draws the grid.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: terminal::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run plugin/server.rs on stdin and stdout
    Words,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(servers::Bundled),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags, async {
        match command {
            None => grid::run(&std::env::current_exe()?).await,
            Some(Command::Words) => tokio::task::spawn_blocking(words::main).await?,
            Some(Command::Serve(server)) => {
                server.serve(&Default::default(), &flags.workspace()?).await
            }
        }
    })
}
