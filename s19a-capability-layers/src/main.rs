//! `Agent(model, Batch(Gate(policy, Router[native tools, MCP tools])))`, with servers that have
//! scopes, transports, states and logins.

mod demo;
mod grid;

use std::{env::current_exe, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::commands::{Talk, agent};
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19a_capability_layers::{Flags, Host, Setup, commands};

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
        if matches!(command, None | Some(Command::Payoff)) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
        }
        match command {
            None => demo::run(&exe).await,
            Some(Command::Payoff) => grid::run(&exe).await,
            Some(Command::Serve(server)) => {
                server.run(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Host(commands::Command::Use(ToolCommand::Talk(talk)))) => {
                run_agent(talk, &flags, flags.setup(&exe)?).await
            }
            Some(Command::Host(command)) => command.run(&flags, flags.setup(&exe)?).await,
        }
    })
}

/// `ask` and `chat`: the diagram, from the inside out.
async fn run_agent(talk: Talk, flags: &Flags, setup: Setup) -> Result<()> {
    let (model, policy) =
        (flags.agent.model()?, flags.gate.policy(&setup.workspace, &setup.home).await?);
    let native = native_tools(&setup.workspace);
    let host = Host::with_tools(setup, native).await?;

    let router = host.router();
    router.set_max_tools(model.max_tools()).await;
    let gate = Gate::new(host.protect(policy.clone()), router, AtTerminal);
    let agent = agent(&flags.agent, model, Batch::new(gate));

    commands::talk(talk, &agent, &host, &policy).await
}
