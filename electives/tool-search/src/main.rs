//! `Agent(Shortlist(model), Batch(Gate(policy, Search(Router[native tools, MCP tools]))))`

mod demo;
mod grid;
mod office;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::Parser;
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::cli::{Command, Flags, Startup};
use s19_mcp::{Registry, Router, commands};
use tool_search::{AtFirst, Search};

const PAYOFF: &str = "Measure requests with 10, 100 and 1,000 tools";

/// Tool search: an agent that looks its tools up. With no command, it runs the demo.
#[derive(Parser)]
#[command(version)]
#[command(mut_subcommand("payoff", |it| it.about(PAYOFF)))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command<office::Servers>>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    own: tool_search::Flags,
}

fn main() -> ExitCode {
    let Cli { command, flags, own } = Cli::parse();
    let host = async |command| host(command, &flags, &own).await;
    let work = command.unwrap_or_default().run(&flags, demo::run(), grid::run(), host);
    terminal::run(&flags.agent, work)
}

async fn host(command: ToolCommand, flags: &Flags, own: &tool_search::Flags) -> Result<()> {
    let Startup { workspace, policy, entries, .. } = flags.startup().await?;

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let search = Search::new(router.clone(), policy.clone(), own.when);
    let gate = Gate::new(policy, search.clone(), AtTerminal);

    let outcome = match command {
        ToolCommand::Talk(talk) => {
            let model = search.shortlist(flags.agent.model()?);
            router.set_max_tools(model.max_tools()).await;
            talk.run(&agent(&flags.agent, model, Batch::new(gate))).await
        }
        other => commands::run(other, &flags.agent, AtFirst(gate), &router).await,
    };
    registry.close().await;
    outcome
}
