//! The command line: the earlier chapters' commands over a `Host`, and this chapter's own.
//!
//! - `mcp.rs` changes the config, and `status.rs` shows how the servers are doing.
//! - `browse.rs`: `resources`, `read`, `prompts` and `prompt`.
//! - `slash.rs`: the commands in `chat`.
//! - `serve.rs`: the bundled servers.

mod browse;
mod mcp;
mod serve;
mod slash;
mod status;

use anyhow::Result;
use s01_loop::commands::{Talk, agent, chat};
use s02_tools::{Batch, commands::Command as ToolCommand};
use s07_permissions::{AtTerminal, Gate};

pub use self::{browse::Browse, mcp::Mcp, serve::Serve, slash::to_prompt, status::table};
use crate::{Flags, Host, Setup};

/// What can be done with a host.
#[derive(clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// `ask`, `chat`, `tools` or `call`.
    #[command(flatten)]
    Use(ToolCommand),
    /// Manage servers
    #[command(subcommand)]
    Mcp(Mcp),
    /// `resources`, `read`, `prompts` or `prompt`.
    #[command(flatten)]
    Browse(Browse),
}

impl Command {
    /// Runs the command.
    pub async fn run(self, flags: &Flags, setup: Setup) -> Result<()> {
        match self {
            Self::Mcp(command) => command.run(setup).await,
            Self::Browse(command) => with_host(setup, async |host| command.run(host).await).await,
            Self::Use(command) => {
                command.check(&flags.agent)?;
                let policy = flags.gate.policy(&setup.workspace).await?;
                with_host(setup, async |host| {
                    let gate = Gate::new(host.protect(policy), host.router(), AtTerminal);
                    if let ToolCommand::Talk(Talk::Chat) = command {
                        let model = flags.agent.model()?;
                        host.router().set_max_tools(model.max_tools()).await;
                        host.start().await;
                        let agent = agent(&flags.agent, model, Batch::new(gate));
                        return chat(&agent, async |line| to_prompt(host, line).await).await;
                    }
                    host.start().await;
                    if let ToolCommand::Call(call) = &command {
                        status::warn_if_switched_off(host, call.name());
                    }
                    s19_mcp::commands::run(command, &flags.agent, gate, &host.router()).await
                })
                .await
            }
        }
    }
}

/// However `job` ends, the servers are shut down in good order.
async fn with_host(setup: Setup, job: impl AsyncFnOnce(&Host) -> Result<()>) -> Result<()> {
    let host = Host::new(setup).await?;
    let outcome = job(&host).await;
    host.close().await;
    outcome
}
