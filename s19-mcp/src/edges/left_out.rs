//! A plugin may bring skills, hooks and more. Only its servers are loaded, and the user must know.

use std::path::Path;

use anyhow::Result;
use config::{Part, ServerEntry, Variables};

use crate::Plugin;

/// The servers of a plugin that the user has named. Says what else it has, or that it has nothing.
pub(crate) fn plugin_servers(
    folder: &Path,
    variables: &Variables,
    loads: &[Part],
) -> Result<Vec<ServerEntry>> {
    config::refuse_marketplace(folder)?;
    // A folder of skills is a plugin even with no manifest.
    let declares = [".claude-plugin/plugin.json", ".mcp.json"].map(|it| folder.join(it).exists());
    if declares == [false, false] && say_what_is_left_out(folder, loads) {
        return Ok(Vec::new());
    }
    let servers = Plugin::load(folder, variables)?.servers;
    Ok(if say_what_is_left_out(folder, loads) { servers } else { expect_servers(folder, servers) })
}

/// Warns of what is not loaded of the plugin in `folder`. Says whether it has more than servers.
pub fn say_what_is_left_out(folder: &Path, loads: &[Part]) -> bool {
    config::left_out_of_plugin(folder, loads).into_iter().for_each(terminal::warn);
    !config::other_plugin_parts(folder).is_empty()
}

pub(crate) fn expect_servers(path: &Path, servers: Vec<ServerEntry>) -> Vec<ServerEntry> {
    if servers.is_empty() {
        terminal::warn(format!("{} has no servers; they go under \"mcpServers\"", path.display()));
    }
    servers
}
