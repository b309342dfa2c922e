//! The command line: the earlier chapters' commands over a `Host`, and this chapter's own.
//!
//! - `mcp.rs`: the `mcp` commands. `edit.rs` changes the config, and `status.rs` shows the servers.
//! - `browse.rs`: `resources`, `read`, `prompts` and `prompt`.
//! - `permit.rs`: the rules hold for those too.
//! - `slash.rs`: the commands in `chat`.
//! - `serve.rs`: the bundled servers.

mod browse;
mod edit;
mod mcp;
mod permit;
mod serve;
mod slash;
mod status;

use anyhow::Result;
use s01_loop::Agent;
use s01_loop::commands::{Talk, agent, chat};
use s02_tools::{Batch, commands::Command as ToolCommand};
use s07_permissions::{AtTerminal, Gate, Policy};

use self::permit::Rules;
pub use self::slash::{to_prompt, to_prompt_under};
pub use self::status::{table, warn_if_switched_off};
pub use self::{browse::Browse, mcp::Mcp, serve::Serve};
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
            Self::Mcp(command) => command.run(flags, setup).await,
            Self::Browse(command) => {
                let rules = Rules::of(flags.gate.policy(&setup.workspace).await?);
                with_host(setup, async |host| command.run(host, &rules).await).await
            }
            Self::Use(command) => use_tools(command, flags, setup).await,
        }
    }
}

/// Starts the servers, runs `ask` or `chat`, and stops them. `policy` is for the slash commands.
pub async fn talk(talk: Talk, agent: &Agent, host: &Host, policy: &Policy) -> Result<()> {
    host.start().await;
    let rules = Rules::of(policy.clone());
    let outcome = match talk {
        Talk::Chat => chat(agent, async |line| slash::act_on(host, &rules, line).await).await,
        ask => ask.run(agent).await,
    };
    host.close().await;
    outcome
}

async fn use_tools(command: ToolCommand, flags: &Flags, setup: Setup) -> Result<()> {
    command.check(&flags.agent)?;
    let policy = flags.gate.policy(&setup.workspace).await?;
    with_host(setup, async |host| {
        let gate = Gate::new(host.protect(policy.clone()), host.router(), AtTerminal);
        if let ToolCommand::Talk(command) = command {
            let model = flags.agent.model()?;
            host.router().set_max_tools(model.max_tools()).await;
            let agent = agent(&flags.agent, model, Batch::new(gate));
            return talk(command, &agent, host, &policy).await;
        }
        host.start().await;
        if let ToolCommand::Call(call) = &command {
            status::warn_if_switched_off(host, call.name()).await;
        }
        s19_mcp::commands::run(command, &flags.agent, gate, &host.router()).await
    })
    .await
}

/// However `job` ends, the servers are shut down in good order.
async fn with_host(setup: Setup, job: impl AsyncFnOnce(&Host) -> Result<()>) -> Result<()> {
    let host = Host::new(setup).await?;
    let outcome = job(&host).await;
    host.close().await;
    outcome
}
