//! s19's command line, with `context` and `--system`.

use anyhow::Result;
use instructions::ContextCommand;
use s02_tools::commands::Command as ToolCommand;
use s19_mcp::cli::{self, Flags};

use crate::{demo, grid};

const PAYOFF: &str =
    "Send one AGENTS.md to every model, and measure how much of each request is cached";

/// An agent that reads AGENTS.md, and shows what a request costs. With no command, it runs the demo.
#[derive(clap::Parser)]
#[command(version)]
#[command(mut_subcommand("payoff", |it| it.about(PAYOFF)))]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    pub(crate) flags: Flags,
    #[command(flatten)]
    own: instructions::Flags,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Shared(cli::Command),
    /// Show what a request is made of, and the size of each part. It needs no model
    Context(ContextCommand),
    /// The `text` server, with instructions in its greeting
    #[command(hide = true)]
    ServeSaying { text: String },
}

/// The commands that need the host.
pub(crate) enum Job {
    Use(ToolCommand),
    Context(ContextCommand),
}

impl Cli {
    pub(crate) async fn run(
        self,
        host: impl AsyncFn(Job, &Flags, &[String]) -> Result<()>,
    ) -> Result<()> {
        let Self { command, flags, own } = self;
        match command.unwrap_or(Command::Shared(cli::Command::Demo)) {
            Command::Shared(command) => {
                if matches!(command, cli::Command::Demo | cli::Command::Payoff)
                    && !own.system.is_empty()
                {
                    terminal::warn("--system is not used: this has instructions of its own");
                }
                let host = async |command| host(Job::Use(command), &flags, &own.system).await;
                command.run(&flags, demo::run(), grid::run(), host).await
            }
            Command::Context(context) => host(Job::Context(context), &flags, &own.system).await,
            Command::ServeSaying { text } => {
                flags.gate.refuse("this server has no gate, so give them to its host")?;
                let server = servers::Toolset::new("text", servers::text_tools()?);
                wire::serve_stdio(server.with_instructions(&text)).await
            }
        }
    }
}
