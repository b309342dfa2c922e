//! `Agent(model, Batch(Gate(policy, Router[native tools, Pinned(server), ...])))`, with every
//! program that it starts in a sandbox.

mod demo;
mod grid;
mod lab;

use std::{env::current_exe, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand};
use s07_permissions::{AtTerminal, Gate};
use s19a_capability_layers::{Flags, Host, Setup, commands};
use trust::Defences;

/// trust: a host that expects its model to be fooled. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    trust: trust::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Host(commands::Command),
    /// Watch one attack in a made-up home, under the defences and rules that you name
    Lab { attack: lab::Attack },
    /// Try every attack under every defence, and see what really happened
    Payoff,
    /// Run a bundled MCP server
    #[command(subcommand)]
    Serve(Serve),
}

#[derive(Subcommand)]
enum Serve {
    #[command(flatten)]
    Bundled(commands::Serve),
    /// The lab's server. It does not start anywhere else
    Hostile,
}

fn main() -> ExitCode {
    let Cli { command, flags, trust } = Cli::parse();
    terminal::run(&flags.agent, async {
        let exe = current_exe()?;
        if matches!(command, None | Some(Command::Payoff | Command::Serve(Serve::Hostile))) {
            flags.gate.refuse("give them to `lab`")?;
            trust.refuse("give them to `lab`")?;
        }
        match command {
            None => demo::run(&exe).await,
            Some(Command::Payoff) => grid::run(&exe).await,
            Some(Command::Lab { attack }) => lab::run(attack, &exe, &flags, &trust).await,
            Some(Command::Serve(Serve::Hostile)) => lab::serve().await,
            Some(Command::Serve(Serve::Bundled(server))) => {
                trust.refuse("give them to this server's host")?;
                server.run_under(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Host(command)) => {
                let mut setup = flags.setup(&exe)?;
                let defences = trust.raise(&mut setup)?; // Before anything is started.
                match command {
                    commands::Command::Use(it) => use_tools(it, &flags, setup, &defences).await,
                    commands::Command::Mcp(it) => trust::mcp(it, &flags, setup).await,
                    other => other.run(&flags, setup).await,
                }
            }
        }
    })
}

/// `ask`, `chat`, `tools` and `call`: the diagram, from the inside out.
async fn use_tools(
    command: ToolCommand,
    flags: &Flags,
    setup: Setup,
    defences: &Defences,
) -> Result<()> {
    command.check(&flags.agent)?;
    let policy = flags.gate.policy(&setup.workspace).await?;
    let mut host = Host::new(setup).await?;
    let policy = defences.guard(&mut host, policy).await?;
    let gate = Gate::new(policy.clone(), host.router(), AtTerminal);

    if let ToolCommand::Talk(talk) = command {
        let model = flags.agent.model()?;
        host.router().set_max_tools(model.max_tools()).await;
        let agent = agent(&flags.agent, model, Batch::new(gate));
        return commands::talk(talk, &agent, &host, &policy).await;
    }
    host.start().await;
    if let ToolCommand::Call(call) = &command {
        commands::warn_if_switched_off(&host, call.name()).await;
    }
    let outcome = s19_mcp::commands::run(command, &flags.agent, gate, &host.router()).await;
    host.close().await;
    outcome
}
