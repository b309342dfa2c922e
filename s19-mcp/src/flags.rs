//! The flags that this chapter adds, and the servers that they lead to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use config::{Home, Part, Project, ServerEntry, Variables};

use crate::edges::left_out::{expect_servers, plugin_servers, say_what_is_left_out};
use crate::{Plugin, Timeouts, agreed_to, load_config, variables};

/// Where to find servers, and how long to wait for them.
#[derive(clap::Args, Clone)]
#[group(id = "servers")]
#[command(next_help_heading = "Servers")]
pub struct Flags {
    /// Start the servers of this plugin. May be repeated
    #[arg(long, global = true, value_name = "DIR")]
    pub plugin_dir: Vec<PathBuf>,
    /// Start the servers in this file, such as a .mcp.json. May be repeated
    #[arg(long, global = true, value_name = "FILE")]
    pub mcp_config: Vec<PathBuf>,
    /// How long a server may take to start and list its tools
    #[arg(long, global = true, value_name = "SECS", default_value = "30", value_parser = seconds)]
    connect_timeout: Duration,
    /// How long a server may take over one call
    #[arg(long, global = true, value_name = "SECS", default_value = "120", value_parser = seconds)]
    call_timeout: Duration,
    /// What this program loads of a plugin, besides its servers. In a chapter, nothing.
    #[arg(skip)]
    pub loads: Vec<Part>,
}

impl Flags {
    /// The two timeouts.
    pub fn timeouts(&self) -> Timeouts {
        Timeouts { connect: self.connect_timeout, call: self.call_timeout }
    }

    /// The servers to start: those that the flags name, and those in the project that the user
    /// agrees to. Cloning a repository must not be enough to run the commands in its config.
    pub async fn servers(&self, workspace: &Path, home: &Home) -> Result<Vec<ServerEntry>> {
        let variables = &variables(workspace, &std::env::current_exe()?);
        let mut servers: Vec<ServerEntry> = Vec::new();
        for entry in named_servers(&self.mcp_config, &self.plugin_dir, variables, &self.loads)? {
            match servers.iter().find(|first| first.name == entry.name) {
                None => servers.push(entry),
                Some(first) => terminal::warn(format!(
                    "server `{}` in {} is left out: {} has one of that name",
                    entry.name,
                    entry.file.display(),
                    first.file.display()
                )),
            }
        }
        let project = Project::find(workspace, home);
        let is_plugin = workspace.join(".claude-plugin/plugin.json").exists();
        if is_plugin {
            say_what_is_left_out(workspace, &self.loads);
        }
        let folder = if is_plugin { workspace } else { project.nearest_with(".mcp.json") };
        if is_plugin || folder.join(".mcp.json").exists() {
            let plugin = Plugin::load(folder, &variables.started_in(folder));
            for entry in plugin.map_err(terminal::usage)?.servers {
                let wanted =
                    !entry.disabled && servers.iter().all(|named| named.name != entry.name);
                if wanted && agreed_to(&entry, home).await? {
                    servers.push(entry);
                }
            }
        }
        Ok(servers)
    }
}

/// The servers in the config files and the plugins that the user has named, in that order.
pub fn named_servers(
    configs: &[PathBuf],
    plugins: &[PathBuf],
    variables: &Variables,
    loads: &[Part],
) -> Result<Vec<ServerEntry>> {
    let mut servers = Vec::new();
    for file in configs {
        servers
            .extend(expect_servers(file, load_config(file, variables).map_err(terminal::usage)?));
    }
    for folder in plugins {
        servers.extend(plugin_servers(folder, variables, loads).map_err(terminal::usage)?);
    }
    Ok(servers)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let secs = text.parse().ok().filter(|secs: &f64| *secs > 0.0 && *secs <= 604_800.0);
    secs.map(Duration::from_secs_f64).ok_or("give a number of seconds, above 0 and up to 604800")
}
