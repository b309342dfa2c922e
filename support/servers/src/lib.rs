//! The MCP servers that come with the course. A chapter's binary runs one with `serve NAME`.
//!
//! - `toolset.rs` turns any pool from s02 into a server. Read this first.
//! - `files.rs`, `text.rs` and `calendar.rs` are the pools; `function.rs` keeps the last two short.
//! - `faulty.rs` misbehaves on request.

mod calendar;
mod faulty;
mod files;
mod function;
mod text;
mod toolset;

use std::path::Path;

use anyhow::Result;
pub use files::file_tools;
pub use text::text_tools;
pub use toolset::Toolset;

/// A server that is built in.
#[derive(clap::Subcommand)]
#[non_exhaustive]
pub enum Bundled {
    /// Read, write, edit, list and search the files in the workspace, and no others
    Files,
    /// Count, compare, hash and search text, and query JSON
    Text,
    /// Count the days between two dates
    Calendar,
    /// Misbehave, to see what a host does about it
    Faulty(faulty::Switches),
}

impl Bundled {
    /// Speaks MCP on stdin and stdout until stdin is closed.
    pub async fn serve(self, workspace: &Path) -> Result<()> {
        let toolset = match self {
            Self::Files => Toolset::new("files", file_tools(workspace)?),
            Self::Text => Toolset::new("text", text_tools()?),
            Self::Calendar => Toolset::new("calendar", calendar::tools()?),
            Self::Faulty(switches) => return faulty::serve(&switches),
        };
        wire::serve_stdio(toolset).await
    }
}
