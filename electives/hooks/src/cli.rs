//! s19's command line, with `hook` and one more flag.

use s19_mcp::cli::{self, Flags};

use crate::bundled;

const PAYOFF: &str = "Hold one hook against every (model, tool) pair";

/// hooks: s19's agent, with Claude Code's hooks. With no command, it runs the demo.
#[derive(clap::Parser)]
#[command(version)]
#[command(mut_subcommand("payoff", |it| it.about(PAYOFF)))]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) flags: Flags,
    #[command(flatten)]
    pub(crate) own: hooks::Flags,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Shared(cli::Command),
    /// Be a hook: read a moment on stdin, and answer it
    #[command(subcommand)]
    Hook(bundled::Hook),
}
