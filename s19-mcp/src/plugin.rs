//! Discovery. A manifest says which servers exist and how to start them. It starts nothing.

use std::path::Path;

use anyhow::{Result, ensure};
use config::{Document, ServerEntry, Variables};
use serde::Deserialize;

/// A folder that brings servers.
#[derive(Debug)]
pub struct Plugin {
    /// From the manifest, or else the folder's name.
    pub name: String,
    /// From the manifest.
    pub version: Option<String>,
    /// Its servers, in the order written.
    pub servers: Vec<ServerEntry>,
}

/// The parts of `plugin.json` that are not servers. Other hosts' keys are ignored.
#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: Option<String>,
}

impl Plugin {
    /// Reads `.claude-plugin/plugin.json` and `.mcp.json` in `folder`. Either one is enough.
    pub fn load(folder: &Path, variables: &Variables) -> Result<Self> {
        let manifest =
            Document::read_if_present(&folder.join(".claude-plugin").join("plugin.json"))?;
        let mcp_json = Document::read_if_present(&folder.join(".mcp.json"))?;
        ensure!(
            manifest.is_some() || mcp_json.is_some(),
            "{} is not a plugin: it has no .claude-plugin/plugin.json and no .mcp.json",
            folder.display()
        );

        let root = disk::real_path(folder)?;
        let variables = variables.clone().in_plugin(&root);
        let name = root.file_name().unwrap_or_default().display().to_string();
        let mut plugin = Self { name, version: None, servers: Vec::new() };

        if let Some(manifest) = manifest {
            let Manifest { name, version } = manifest.get()?;
            plugin =
                Self { name, version, servers: manifest.servers_under("mcpServers", &variables)? };
        }
        if let Some(mcp_json) = mcp_json {
            // The manifest may already have pointed at this file.
            let mut more = mcp_json.servers(&variables)?;
            more.retain(|new| plugin.servers.iter().all(|old| old.name != new.name));
            plugin.servers.extend(more);
        }
        Ok(plugin)
    }
}

/// Reads a `.mcp.json`, or another host's file of the same kind.
pub fn load_config(file: &Path, variables: &Variables) -> Result<Vec<ServerEntry>> {
    Ok(Document::read(file)?.servers(variables)?)
}

/// What `${...}` means in a manifest. `${AGENT_EXE}` is `exe`, which has the bundled servers in it.
pub fn variables(workspace: &Path, exe: &Path) -> Variables {
    Variables::new(workspace).with("AGENT_EXE", exe.to_string_lossy())
}
