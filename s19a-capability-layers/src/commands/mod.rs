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
use s01_loop::commands::{Talk, agent};
use s02_tools::{Batch, Dispatch, commands::Command as ToolCommand};
use s07_permissions::{AtTerminal, Gate, Policy};
use session::Session;

use self::permit::Rules;
pub use self::slash::ServerCommands;
pub use self::status::{table, warn_if_switched_off};
pub use self::{browse::Browse, mcp::Mcp, serve::Serve};
use crate::{Flags, Host, Setup};

/// What can be done with a host.
#[derive(clap::Subcommand)]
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
                let rules = Rules::of(flags.gate.policy(&setup.workspace, &setup.home).await?);
                with_host(setup, async |host| command.run(host, &rules).await).await
            }
            Self::Use(command) => {
                let guard = async |host: &mut Host, policy| {
                    Ok(Gate::new(host.protect(policy), host.router(), AtTerminal))
                };
                use_tools(command, flags, setup, guard).await
            }
        }
    }
}

/// Starts the servers, runs `ask` or `chat`, and stops them. `policy` is for the slash commands.
pub async fn talk(talk: Talk, agent: &Agent, host: &Host, policy: &Policy) -> Result<()> {
    let commands = ServerCommands::new(host, policy).alone();
    let session = match talk {
        Talk::Chat => Session::new(agent).with(&commands),
        Talk::Ask { .. } => Session::new(agent), // A task may well begin with `/tmp`.
    };
    host.start().await;
    let outcome = session.run(talk).await;
    host.close().await;
    outcome
}

/// Runs `ask`, `chat`, `tools` or `call`. Before any server starts, `guard` is given the host and
/// the user's policy, and returns the gate that every call goes to.
pub async fn use_tools<Guarded: Dispatch + 'static>(
    command: ToolCommand,
    flags: &Flags,
    setup: Setup,
    guard: impl AsyncFnOnce(&mut Host, Policy) -> Result<Guarded>,
) -> Result<()> {
    command.check(&flags.agent)?;
    let policy = flags.gate.policy(&setup.workspace, &setup.home).await?;
    with_host(setup, async |host| {
        let gate = guard(host, policy.clone()).await?;
        if let ToolCommand::Talk(command) = command {
            let model = flags.agent.model()?;
            host.router().set_max_tools(model.max_tools()).await;
            let agent = agent(&flags.agent, model, Batch::new(gate));
            return talk(command, &agent, host, &policy).await;
        }
        host.start().await;
        if let ToolCommand::Call(call) = &command {
            warn_if_switched_off(host, call.name()).await;
        }
        s19_mcp::commands::run(command, &flags.agent, gate, &host.router()).await
    })
    .await
}

/// However `job` ends, the servers are shut down in good order.
async fn with_host(setup: Setup, job: impl AsyncFnOnce(&mut Host) -> Result<()>) -> Result<()> {
    let mut host = Host::new(setup).await?;
    let outcome = job(&mut host).await;
    host.close().await;
    outcome
}
