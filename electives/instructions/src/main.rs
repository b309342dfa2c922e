//! `Agent(Instructed(Metered(model)), Batch(Gate(policy, Router)))`

mod demo;
mod grid;
mod shop;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use instructions::{ContextCommand, Instructed, Metered, Sources};
use models::{Script, Vendor};
use s01_loop::{Workspace, commands::agent};
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::{Registry, Router, commands};
use session::Session;

/// An agent that reads AGENTS.md, and shows what a request costs. With no command, it runs the demo.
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
    instructions: instructions::Flags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Host(HostCommand),
    /// Send one AGENTS.md to every model, and measure how much of each request is cached
    Payoff,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(servers::Bundled),
    /// The `text` server, with instructions in its greeting
    #[command(hide = true)]
    ServeSaying { text: String },
}

#[derive(Subcommand)]
enum HostCommand {
    #[command(flatten)]
    Use(ToolCommand),
    /// Show what a request is made of, and the size of each part. It needs no model
    Context(ContextCommand),
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    terminal::run(&flags.agent, async {
        if matches!(command, None | Some(Command::Payoff)) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
            if !flags.instructions.system.is_empty() {
                terminal::warn("--system is not used: this has instructions of its own");
            }
        }
        match command {
            None => demo::run().await,
            Some(Command::Payoff) => grid::run().await,
            Some(Command::Host(command)) => host(command, &flags).await,
            Some(Command::Serve(server)) => {
                server.serve(&flags.gate, &flags.agent.workspace()?).await
            }
            Some(Command::ServeSaying { text }) => {
                flags.gate.refuse("this server has no gate, so give them to its host")?;
                let server = servers::Toolset::new("text", servers::text_tools()?);
                wire::serve_stdio(server.with_instructions(&text)).await
            }
        }
    })
}

async fn host(command: HostCommand, flags: &Flags) -> Result<()> {
    let model = match &command {
        HostCommand::Use(ToolCommand::Talk(_)) => flags.agent.model()?,
        HostCommand::Context(_) if flags.agent.model.is_some() => flags.agent.model()?,
        // No request will get as far as this one.
        _ => models::scripted(Vendor::default(), Script::new(), models::silent()),
    };
    if let HostCommand::Use(command) = &command {
        command.check(&flags.agent)?;
    }

    // As in s19.
    let workspace = Workspace::open(&flags.agent.workspace()?)?;
    let (home, policy) = (config::home()?, flags.gate.policy(&workspace).await?);
    let (entries, policy) = flags.mcp.servers_under(&workspace, policy).await?;
    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let clients = registry.clients();
    let router = Arc::new(Router::new(native_tools(&workspace), clients.clone()).await);
    router.set_max_tools(model.max_tools()).await;
    let gate = Gate::new(policy.clone(), router.clone(), AtTerminal);

    // What is new.
    let sources = Sources::new(&workspace, &home, policy).system(&flags.instructions.system);
    let metered = Arc::new(Metered::new(model));
    let model =
        Instructed::new(Box::new(metered.clone()), sources.servers(move || clients.clone()));
    let agent = |gate| agent(&flags.agent, Box::new(model), Batch::new(gate));

    let outcome = match command {
        HostCommand::Use(ToolCommand::Talk(talk)) => {
            Session::new(&agent(gate)).with(&*metered).run(talk).await
        }
        HostCommand::Use(other) => commands::run(other, &flags.agent, gate, &router).await,
        HostCommand::Context(context) => context.run(&agent(gate)).await,
    };
    registry.close().await;
    outcome
}
