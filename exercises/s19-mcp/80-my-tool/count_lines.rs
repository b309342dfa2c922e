//! A native tool of your own.

use anyhow::Result;
use s01_loop::Workspace;
use s02_tools::Pool;

/// `pool`, with `count_lines` in it.
pub fn add_count_lines(pool: Pool, workspace: &Workspace) -> Result<Pool> {
    // Exercise my-tool: write the tool in this file, and add it here.
    Ok(pool)
}
