//! Where the user's own files are: settings, servers, consent, tokens and conversations.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// `AGENT_HOME`, or else `loop-to-mcp` in the platform's config folder. It may not exist yet.
pub fn home() -> Result<PathBuf> {
    if let Some(home) = folder_in("AGENT_HOME") {
        return std::path::absolute(home).context("AGENT_HOME is not a usable path");
    }
    let (variable, in_user_folder) = if cfg!(windows) {
        (folder_in("APPDATA"), r"AppData\Roaming")
    } else if cfg!(target_os = "macos") {
        (None, "Library/Application Support")
    } else {
        (folder_in("XDG_CONFIG_HOME"), ".config")
    };
    // A relative folder would be looked for in the project, which could then bring its own consent.
    let folders = [variable, env::home_dir().map(|user| user.join(in_user_folder))];
    let config = folders.into_iter().flatten().find(|folder| folder.is_absolute());
    Ok(config
        .context("there is no home folder for your settings; set AGENT_HOME")?
        .join("loop-to-mcp"))
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
