//! `Agent(model, Batch(Gate(policy, Router[native tools, run_agent, MCP tools])))`

mod demo;
mod grid;

use std::{process::ExitCode, sync::Arc};

use anyhow::{Error, Result};
use clap::{Parser, Subcommand};
use models::Model;
use plugin_files::{Part, Places};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::{Registry, Router, commands};
use subagents::Subagents;

/// s19's agent, with subagents. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
#[command(mut_arg("plugin_dir", |arg| {
    arg.help("Load this plugin's servers and agents. May be repeated")
}))]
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
    #[command(flatten)]
    subagents: subagents::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(s02_tools::commands::Command),
    /// Weigh the parent's context, with and without subagents
    Payoff,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(servers::Bundled),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags.agent, async {
        if matches!(command, None | Some(Command::Payoff)) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
        }
        match command {
            None => demo::run().await,
            Some(Command::Payoff) => grid::run().await,
            Some(Command::Serve(server)) => {
                server.serve(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::Use(command)) => {
                command.check(&flags.agent)?;
                host(command, &flags).await
            }
        }
    })
}

async fn host(command: s02_tools::commands::Command, flags: &Flags) -> Result<()> {
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let places = Places::find(workspace.root(), &flags.mcp.plugin_dir, &[Part::Agents]);
    let (places, model) = (places.map_err(terminal::usage)?, one_model(&flags.agent));
    let subagents =
        Subagents::load(&places, &flags.subagents, flags.agent.max_turns, model.clone())?;
    let policy = subagents.allow_starting(flags.gate.policy(&workspace).await?)?;
    let pool = subagents.add_to(native_tools(&workspace))?;

    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;
    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(pool, registry.clients()).await);
    let gate = Arc::new(Gate::new(policy, router.clone(), AtTerminal));
    subagents.share(gate.clone()).await;

    let outcome = match command {
        s02_tools::commands::Command::Talk(talk) => {
            let model = model("")?;
            router.set_max_tools(model.max_tools()).await;
            talk.run(&agent(&flags.agent, model, Batch::new(gate))).await
        }
        other => commands::run(other, &flags.agent, gate, &router).await,
    };
    registry.close().await;
    outcome
}

/// A model remembers nothing, so every agent can use the same one. `tools` needs none, so a
/// missing `--model` is an error only when one is wanted.
fn one_model(flags: &terminal::Flags) -> impl Fn(&str) -> Result<Box<dyn Model>> + Clone + use<> {
    let model = flags.model().map(Arc::<dyn Model>::from).map_err(|error| format!("{error:#}"));
    move |_| Ok(Box::new(model.clone().map_err(Error::msg)?))
}
