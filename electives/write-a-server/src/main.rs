//! s19's host, with two more commands: `serve notes`, and `check`.

mod bugs;
mod demo;
mod grid;
mod strict_host;

use std::{env::current_exe, process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use config::ServerEntry;
use s01_loop::Workspace;
use s02_tools::native_tools;
use s07_permissions::{AtTerminal, Gate, Policy};
use s19_mcp::{Registry, Router, commands};
use write_a_server::{Check, Notes};

/// Write, test and debug an MCP server. With no command, it runs the demo.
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
    /// Name all that is wrong with a server, why it matters and how to mend it
    Check(Check),
    #[command(flatten)]
    Use(s02_tools::commands::Command),
    /// Drive one server from every model and two hosts, and check each planted bug
    Payoff,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(Serve),
}

#[derive(Subcommand)]
enum Serve {
    /// Add, read and search the notes in the workspace's folder `notes`
    Notes {
        /// Plant a mistake, for `check` to find
        #[arg(long)]
        bug: Option<bugs::Bug>,
    },
    #[command(flatten)]
    Bundled(servers::Bundled),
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
            Some(Command::Serve(server)) => serve(server, &flags).await,
            Some(Command::Check(check)) => {
                let (_, policy, entries) = set_up(&flags).await?;
                let gate = |router| Gate::new(policy, router, AtTerminal);
                check.run(&entries, flags.mcp.timeouts(), gate).await
            }
            Some(Command::Use(command)) => {
                command.check(&flags.agent)?;
                host(command, &flags).await
            }
        }
    })
}

async fn serve(server: Serve, flags: &Flags) -> Result<()> {
    let workspace = flags.agent.workspace()?;
    match server {
        Serve::Bundled(server) => server.serve(&flags.gate, &workspace).await,
        Serve::Notes { bug } => {
            flags.gate.refuse("this server has no gate, so give them to its host")?;
            // A tool that panics, as a blank exercise does, would leave its host waiting.
            let say = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                say(panic);
                std::process::exit(101);
            }));
            let notes = Notes::new(workspace.join("notes"));
            match bug {
                Some(bug) => bug.serve(notes).await,
                None => wire::serve_stdio(notes).await,
            }
        }
    }
}

async fn host(command: s02_tools::commands::Command, flags: &Flags) -> Result<()> {
    let (workspace, policy, entries) = set_up(flags).await?;
    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let gate = Gate::new(policy, router.clone(), AtTerminal);
    let outcome = commands::run(command, &flags.agent, gate, &router).await;
    registry.close().await;
    outcome
}

async fn set_up(flags: &Flags) -> Result<(Workspace, Policy, Vec<ServerEntry>)> {
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let policy = flags.gate.policy(&workspace).await?;
    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;
    Ok((workspace, policy, entries))
}
