//! `Agent(model, Batch(Hooks(Gate(policy, Router[native tools, MCP tools]))))`

mod bundled;
mod demo;
mod grid;
mod stage;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use hooks::Hooks;
use plugin_files::{Part, Places};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::{Registry, Router, commands};
use session::Session;

/// hooks: s19's agent, with Claude Code's hooks. With no command, it runs the demo.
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
    #[command(flatten)]
    hooks: hooks::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Use(s02_tools::commands::Command),
    /// Hold one hook against every (model, tool) pair
    Payoff,
    /// Be a hook: read a moment on stdin, and answer it
    #[command(subcommand)]
    Hook(bundled::Hook),
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(servers::Bundled),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    let work = async |command| match command {
        Some(Command::Use(command)) => host(command, &flags).await,
        Some(Command::Serve(server)) => server.serve(&flags.gate, &flags.agent.workspace()?).await,
        other => {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
            if other.is_none() { demo::run().await } else { grid::run().await }
        }
    };
    match command {
        // A hook speaks through its exit status, so that must be its own.
        Some(Command::Hook(hook)) => hook.main(),
        command => terminal::run(&flags.agent, work(command)),
    }
}

async fn host(command: s02_tools::commands::Command, flags: &Flags) -> Result<()> {
    command.check(&flags.agent)?;
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let places = Places::find(workspace.root(), &flags.mcp.plugin_dir, &[Part::Hooks]);
    let runner = flags.hooks.load(&places.map_err(terminal::usage)?, &flags.gate.settings).await?;
    let policy = runner.protect(flags.gate.policy(&workspace).await?);

    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let runner = Arc::new(runner);
    let tools = Hooks::new(runner.clone(), Gate::new(policy, router.clone(), AtTerminal));

    let outcome = match command {
        s02_tools::commands::Command::Talk(talk) => {
            let model = flags.agent.model()?;
            router.set_max_tools(model.max_tools()).await;
            let agent = agent(&flags.agent, model, Batch::new(tools));
            Session::new(&agent).with(&*runner).run(talk).await
        }
        other => commands::run(other, &flags.agent, tools, &router).await,
    };
    registry.close().await;
    outcome
}
