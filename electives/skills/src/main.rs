//! `Agent(model, Batch(Gate(policy, Router[native tools, load_skill, MCP tools])))`

mod demo;
mod grid;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use plugin_files::{Part, Places};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::{Registry, Router, commands};
use session::Session;
use skills::{Skills, Slash};

/// s19's agent, with skills and slash commands. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
#[command(mut_arg("plugin_dir", |arg| {
    arg.help("Load this plugin's servers, skills and commands. May be repeated")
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
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(s02_tools::commands::Command),
    /// Weigh a request with 100 skills, and give one skill to every model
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
    let parts = [Part::Skills, Part::Commands];
    let places = Places::find(workspace.root(), &flags.mcp.plugin_dir, &parts);
    let skills = Skills::load(&places.map_err(terminal::usage)?)?;
    let policy = skills.allow_reading(flags.gate.policy(&workspace).await?)?;
    let pool = skills.add_to(native_tools(&workspace))?;

    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;
    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(pool, registry.clients()).await);
    let gate = Arc::new(Gate::new(policy, router.clone(), AtTerminal));

    let outcome = match command {
        s02_tools::commands::Command::Talk(talk) => {
            let model = flags.agent.model()?;
            router.set_max_tools(model.max_tools()).await;
            let slash = Slash::new(&skills, gate.clone());
            let agent = agent(&flags.agent, model, Batch::new(gate));
            Session::new(&agent).with(&slash).run(talk).await
        }
        other => commands::run(other, &flags.agent, gate, &router).await,
    };
    registry.close().await;
    outcome
}
