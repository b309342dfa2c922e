//! `Agent(model, Batch(Gate(policy, Router[native tools, Pinned(server), ...])))`, with every
//! program that it starts in a sandbox.

mod demo;
mod grid;
mod lab;

use std::{env::current_exe, process::ExitCode};

use clap::{Parser, Subcommand};
use s07_permissions::AtTerminal;
use s19a_capability_layers::{Flags, Host, commands, commands::use_tools};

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
                server.run(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Host(command)) => {
                let mut setup = flags.setup(&exe)?;
                let defences = trust.raise(&mut setup)?; // Before anything is started.
                let gate = async |host: &mut Host, policy| {
                    let policy = defences.guard(host, policy).await?;
                    Ok(defences.gate(policy, host.router(), AtTerminal))
                };
                match command {
                    commands::Command::Use(it) => use_tools(it, &flags, setup, gate).await,
                    commands::Command::Mcp(it) => trust::mcp(it, &flags, setup).await,
                    other => other.run(&flags, setup).await,
                }
            }
        }
    })
}
