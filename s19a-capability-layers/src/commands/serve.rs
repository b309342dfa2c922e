//! `serve`: s19's bundled servers, and one that has something for every layer.

use std::path::Path;

use anyhow::Result;
use s07_permissions::Flags;
use web_servers::{Authority, Era, Showcase};

/// A server that is built in.
#[derive(clap::Subcommand)]
pub enum Serve {
    /// Those of s19.
    #[command(flatten)]
    Bundled(servers::Bundled),
    /// A tea room with tools, resources, prompts and forms, over any transport
    Showcase {
        /// Over HTTP, it prints its URL, which is on loopback, and runs until Ctrl-C
        #[arg(long, default_value = "stdio", value_parser = ["stdio", "http", "sse"])]
        transport: String,
        /// Which revisions of MCP to speak
        #[arg(long, default_value = "both")]
        era: Era,
        /// Over HTTP, ask for a login. The demo issuer lets anyone in
        #[arg(long)]
        oauth: bool,
    },
}

impl Serve {
    /// Serves until the client hangs up or, over HTTP, until the program is stopped.
    /// The gate's flags hold, or else are refused.
    pub async fn run(self, flags: &Flags, workspace: &Path) -> Result<()> {
        let (transport, era, oauth) = match self {
            Self::Bundled(server) => return server.serve(flags, workspace).await,
            Self::Showcase { transport, era, oauth } => (transport, era, oauth),
        };
        flags.refuse("this server has no gate, so give them to its host")?;
        let showcase = Showcase::new();
        let site = match transport.as_str() {
            "http" => showcase.over_http().era(era),
            "sse" => showcase.over_sse(),
            _ if oauth => {
                return Err(terminal::usage(anyhow::anyhow!(
                    "--oauth needs --transport http or sse"
                )));
            }
            _ => return showcase.crashable().over_stdio(era).await,
        };
        let issuer = if oauth { Some(Authority::start().await?) } else { None };
        let site = match &issuer {
            Some(issuer) => site.oauth(issuer).scope_for("order_tea", "order"),
            None => site,
        };
        let running = site.start().await?;
        terminal::print(running.url());
        std::future::pending().await
    }
}
