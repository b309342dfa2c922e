//! `Agent(model, Batch(Hooks(Gate(policy, Router[native tools, MCP tools]))))`

mod bundled;
mod cli;
mod demo;
mod grid;
mod stage;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::Parser;
use hooks::Hooks;
use plugin_files::{Part, Places};
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::cli::{Flags, Startup};
use s19_mcp::{Registry, Router, commands};
use session::Session;

use self::cli::{Cli, Command};

fn main() -> ExitCode {
    let Cli { command, flags, own } = Cli::parse();
    let command = match command {
        // A hook speaks through its exit status, so that must be its own.
        Some(Command::Hook(hook)) => return hook.main(),
        Some(Command::Shared(command)) => command,
        None => Default::default(),
    };
    let flags = flags.loading(&[Part::Hooks]);
    let host = async |command| host(command, &flags, &own).await;
    terminal::run(&flags.agent, command.run(&flags, demo::run(), grid::run(), host))
}

async fn host(command: ToolCommand, flags: &Flags, own: &hooks::Flags) -> Result<()> {
    let Startup { workspace, home, policy, entries } = flags.startup().await?;
    let places = Places::find(workspace.root(), &home, &flags.mcp.plugin_dir, &flags.mcp.loads);
    let places = places.map_err(terminal::usage)?.with_settings(&flags.gate.settings);
    let runner = Arc::new(own.load(&places).await?);

    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let gate = Gate::new(runner.protect(policy), router.clone(), AtTerminal);
    let tools = Hooks::new(runner.clone(), gate);

    let outcome = match command {
        ToolCommand::Talk(talk) => {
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
