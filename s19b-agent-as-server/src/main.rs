//! Everything in s19a, and `serve agent`: the same agent, with a host in the place of the user.

mod demo;
mod grid;
mod hosts;

use std::{env::current_exe, process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use s01_loop::{Agent, Shown};
use s02_tools::Batch;
use s07_permissions::Gate;
use s19a_capability_layers::{Flags, Host, Setup, commands};
use s19b_agent_as_server::commands::{ServeAgent, Served};
use s19b_agent_as_server::{Parts, Turn};

/// s19b: an agent that is an MCP server as well as a host. With no command, it runs the demo.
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
    /// Drive every (host, server) pair, and count the pieces
    Payoff,
    /// Run the agent, or a bundled server, as an MCP server
    #[command(subcommand)]
    Serve(Serve),
}

#[derive(Subcommand)]
enum Serve {
    /// This agent, for another host to hand tasks to
    Agent(ServeAgent),
    #[command(flatten)]
    Bundled(commands::Serve),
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
            Some(Command::Serve(Serve::Agent(server))) => {
                server
                    .serve(&flags, flags.setup(&exe)?, async |setup| load(&flags, setup).await)
                    .await
            }
            Some(Command::Serve(Serve::Bundled(other))) => {
                other.run(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Host(command)) => command.run(&flags, flags.setup(&exe)?).await,
        }
    })
}

async fn load(flags: &Flags, setup: Setup) -> Result<Served> {
    let (model, policy) =
        (flags.agent.model()?.into(), flags.gate.policy(&setup.workspace, &setup.home).await?);
    Ok(Served { host: Arc::new(Host::new(setup).await?), model, policy, build: Arc::new(agent) })
}

/// Each turn gets an agent of its own. A gate asks one question at a time, so with one gate for
/// all, a question that nobody answers would hold up every other conversation.
fn agent(parts: &Parts, turn: &Turn) -> Agent {
    let gate = Gate::new(parts.policy.clone(), parts.tools.clone(), turn.caller());
    let toolbox = turn.recorded(Shown(Batch::new(gate)));
    let model = turn.recorded(parts.model.clone());
    Agent::new(Box::new(model), toolbox).max_turns(parts.max_turns)
}
