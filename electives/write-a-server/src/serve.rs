//! `serve notes`, beside the bundled servers.

use anyhow::Result;
use s19_mcp::cli::{Flags, Serve};
use write_a_server::Notes;

use crate::bugs::Bug;

#[derive(clap::Subcommand)]
pub(crate) enum Servers {
    /// Add, read and search the notes in the workspace's folder `notes`
    Notes {
        /// Plant a mistake, for `check` to find
        #[arg(long)]
        bug: Option<Bug>,
    },
    #[command(flatten)]
    Bundled(servers::Bundled),
}

impl Serve for Servers {
    async fn run(self, flags: &Flags) -> Result<()> {
        let bug = match self {
            Self::Bundled(server) => return server.run(flags).await,
            Self::Notes { bug } => bug,
        };
        flags.gate.refuse("this server has no gate, so give them to its host")?;
        let notes = Notes::new(flags.agent.workspace()?.join("notes"));
        match bug {
            Some(bug) => bug.serve(notes).await,
            None => wire::serve_stdio(notes).await,
        }
    }
}
