//! Where the user's own files are: settings, servers, consent, tokens and conversations.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

/// `AGENT_HOME`, or else `loop-to-mcp` in the platform's config folder. It may not exist yet.
pub fn home() -> Result<PathBuf> {
    if let Some(home) = env::var_os("AGENT_HOME").filter(|home| !home.is_empty()) {
        return std::path::absolute(home).context("AGENT_HOME is not a usable path");
    }
    // On macOS the "config" folder is Preferences, which is for the system's own files.
    let folders = choose_native_strategy().ok();
    let config =
        folders.map(|it| if cfg!(target_os = "macos") { it.data_dir() } else { it.config_dir() });
    // A relative folder would be looked for in the project, which could then bring its own consent.
    let config = config.filter(|folder| folder.is_absolute());
    Ok(config
        .context("there is no home folder for your settings; set AGENT_HOME")?
        .join("loop-to-mcp"))
}
