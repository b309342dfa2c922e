//! `Agent(model, Batch(Gate(policy, Router[native tools, run_agent, MCP tools])))`

mod demo;
mod grid;

use std::{process::ExitCode, sync::Arc};

use anyhow::{Error, Result};
use clap::Parser;
use models::Model;
use plugin_files::{Part, Places};
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::cli::{Command, Flags, Startup};
use s19_mcp::{Registry, Router, commands};
use subagents::Subagents;

const PAYOFF: &str = "Weigh the parent's context, with and without subagents";
const PLUGIN_DIR: &str = "Load this plugin's servers and agents. May be repeated";

/// s19's agent, with subagents. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
#[command(mut_subcommand("payoff", |it| it.about(PAYOFF)))]
#[command(mut_arg("plugin_dir", |it| it.help(PLUGIN_DIR)))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    own: subagents::Flags,
}

fn main() -> ExitCode {
    let Cli { command, flags, own } = Cli::parse();
    let flags = flags.loading(&[Part::Agents]);
    let host = async |command| host(command, &flags, &own).await;
    let work = command.unwrap_or_default().run(&flags, demo::run(), grid::run(), host);
    terminal::run(&flags.agent, work)
}

async fn host(command: ToolCommand, flags: &Flags, own: &subagents::Flags) -> Result<()> {
    let Startup { workspace, home, policy, entries } = flags.startup().await?;
    let places = Places::find(workspace.root(), &home, &flags.mcp.plugin_dir, &flags.mcp.loads);
    // A model remembers nothing, so all agents share one. A missing one matters only when wanted.
    let shared = flags.agent.model().map(Arc::<dyn Model>::from).map_err(|it| format!("{it:#}"));
    let model = move |_: &str| Ok(Box::new(shared.clone().map_err(Error::msg)?) as Box<dyn Model>);
    let places = places.map_err(terminal::usage)?;
    let subagents = Subagents::load(&places, own, flags.agent.max_turns, model.clone())?;
    let pool = subagents.add_to(native_tools(&workspace))?;

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(pool, registry.clients()).await);
    let gate = Arc::new(Gate::new(subagents.allow_starting(policy)?, router.clone(), AtTerminal));
    subagents.share(gate.clone()).await;

    let outcome = match command {
        ToolCommand::Talk(talk) => {
            let model = model("")?;
            router.set_max_tools(model.max_tools()).await;
            talk.run(&agent(&flags.agent, model, Batch::new(gate))).await
        }
        other => commands::run(other, &flags.agent, gate, &router).await,
    };
    registry.close().await;
    outcome
}
