//! The command line of a host: its flags, its commands, and what it reads before it starts.

use anyhow::Result;
use config::{Home, Part, ServerEntry};
use s01_loop::Workspace;
use s02_tools::commands::Command as ToolCommand;
use s07_permissions::Policy;
use servers::Bundled;

/// The flags of every chapter so far.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Flags {
    /// From s01.
    #[command(flatten)]
    pub agent: terminal::Flags,
    /// From s07.
    #[command(flatten)]
    pub gate: s07_permissions::Flags,
    /// From this chapter.
    #[command(flatten)]
    pub mcp: crate::Flags,
}

/// What the flags and the user's files come to. Nothing has been started yet.
pub struct Startup {
    /// Where the tools work.
    pub workspace: Workspace,
    /// The user's own folder.
    pub home: Home,
    /// The rules.
    pub policy: Policy,
    /// The servers to start.
    pub entries: Vec<ServerEntry>,
}

impl Flags {
    /// For a program that loads these parts of a plugin too, and so must not say that it does not.
    pub fn loading(mut self, parts: &[Part]) -> Self {
        self.gate.obeyed = Part::settings_keys(parts);
        self.mcp.loads = parts.into();
        self
    }

    /// Reads the rules and the servers' entries.
    pub async fn startup(&self) -> Result<Startup> {
        let (workspace, home) = (Workspace::open(&self.agent.workspace()?)?, config::home()?);
        let policy = self.gate.policy(&workspace, &home).await?;
        let entries = self.mcp.servers(workspace.root(), &home).await?;
        // Whoever can write a server's entry can run any command at the next start.
        let configs = entries.iter().map(|entry| &entry.file).chain(&self.mcp.mcp_config);
        let policy = configs.fold(policy, Policy::protect);
        Ok(Startup { workspace, home, policy, entries })
    }
}

/// The commands of a host that has the servers `S` in it.
#[derive(Default, clap::Subcommand)]
pub enum Command<S: Serve = Bundled> {
    /// No command was given.
    #[default]
    #[command(skip)]
    Demo,
    /// `ask`, `chat`, `tools` or `call`.
    #[command(flatten)]
    Use(ToolCommand),
    /// Drive every (model, tool) pair, and count the pieces
    Payoff,
    /// Run a bundled MCP server on stdin and stdout
    #[command(subcommand)]
    Serve(S),
}

impl<S: Serve> Command<S> {
    /// Runs the one of these that was asked for. A future does nothing until it is awaited.
    pub async fn run(
        self,
        flags: &Flags,
        demo: impl Future<Output = Result<()>>,
        payoff: impl Future<Output = Result<()>>,
        host: impl AsyncFnOnce(ToolCommand) -> Result<()>,
    ) -> Result<()> {
        if matches!(self, Self::Demo | Self::Payoff) {
            flags.gate.refuse("the demo and the payoff have rules of their own")?;
        }
        match self {
            Self::Demo => demo.await,
            Self::Payoff => payoff.await,
            Self::Serve(server) => server.run(flags).await,
            Self::Use(command) => {
                command.check(&flags.agent)?;
                host(command).await
            }
        }
    }
}

/// The servers that a program has in it.
pub trait Serve: clap::Subcommand {
    /// Speaks on stdin and stdout until stdin is closed.
    fn run(self, flags: &Flags) -> impl Future<Output = Result<()>>;
}

impl Serve for Bundled {
    async fn run(self, flags: &Flags) -> Result<()> {
        self.serve(&flags.gate, &flags.agent.workspace()?).await
    }
}
