//! Three exercises whose answer is in no chapter. Each makes s19's payoff grid larger.
//!
//! - `count_lines.rs`: a native tool. One more row.
//! - `prompted.rs`: an adapter for a model that takes only text. One more column.
//! - `../plugin/`: an MCP server in any language. One more row.
//!
//! `text_only.rs` is the stand-in for that model. `cargo run -p extensions` draws the grid.

mod count_lines;
mod prompted;
mod text_only;

use std::path::Path;

use anyhow::Result;
pub use count_lines::add_count_lines;
pub use prompted::Prompted;
use s19_mcp::Plugin;
pub use text_only::TextOnly;

/// Reads the manifest in `plugin/`. `exe` is this crate's binary.
pub fn my_plugin(workspace: &Path, exe: &Path) -> Result<Plugin> {
    let variables =
        s19_mcp::variables(workspace, exe).with("EXTENSIONS_EXE", exe.to_string_lossy());
    Plugin::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("plugin"), &variables)
}

/// What the adapter answers until it is written. The grid then leaves its column out.
#[derive(Debug)]
pub struct NotWritten;

impl std::fmt::Display for NotWritten {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("exercise my-model: `Prompted::reply` is not written yet")
    }
}

impl std::error::Error for NotWritten {}
