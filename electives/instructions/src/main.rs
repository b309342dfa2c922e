//! `Agent(Instructed(Metered(model)), Batch(Gate(policy, Router)))`

mod cli;
mod demo;
mod grid;
mod shop;

use std::{process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::Parser;
use instructions::{Instructed, Metered, Sources};
use models::{Script, Vendor};
use s01_loop::commands::agent;
use s02_tools::{Batch, commands::Command as ToolCommand, native_tools};
use s07_permissions::{AtTerminal, Gate};
use s19_mcp::cli::{Flags, Startup};
use s19_mcp::{Registry, Router, commands};
use session::Session;

use self::cli::{Cli, Job};

fn main() -> ExitCode {
    let cli = Cli::parse();
    terminal::run(&cli.flags.agent.clone(), cli.run(host))
}

async fn host(job: Job, flags: &Flags, system: &[String]) -> Result<()> {
    let model = match &job {
        Job::Use(ToolCommand::Talk(_)) => flags.agent.model()?,
        Job::Context(_) if flags.agent.model.is_some() => flags.agent.model()?,
        // No request will get as far as this one.
        _ => models::scripted(Vendor::default(), Script::new(), models::silent()),
    };

    // As in s19.
    let Startup { workspace, home, policy, entries } = flags.startup().await?;
    let registry = Registry::start(&entries, flags.mcp.timeouts()).await;
    let clients = registry.clients();
    let router = Arc::new(Router::new(native_tools(&workspace), clients.clone()).await);
    router.set_max_tools(model.max_tools()).await;
    let gate = Gate::new(policy.clone(), router.clone(), AtTerminal);

    // What is new.
    let sources = Sources::new(&workspace, &home, policy).system(system);
    let metered = Arc::new(Metered::new(model));
    let model =
        Instructed::new(Box::new(metered.clone()), sources.servers(move || clients.clone()));
    let agent = |gate| agent(&flags.agent, Box::new(model), Batch::new(gate));

    let outcome = match job {
        Job::Use(ToolCommand::Talk(talk)) => {
            Session::new(&agent(gate)).with(&*metered).run(talk).await
        }
        Job::Use(other) => commands::run(other, &flags.agent, gate, &router).await,
        Job::Context(context) => context.run(&agent(gate)).await,
    };
    registry.close().await;
    outcome
}
