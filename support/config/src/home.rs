//! Where the user's own files are: settings, servers, consent, tokens and conversations.

use std::env;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

/// The folder of the user's own files, which may not exist yet. A program finds it once, with
/// [`home`], and passes it on. So a demo or a test can pass another.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    /// What `~` stands for, as a real path, if that is known.
    pub tilde: Option<PathBuf>,
    /// Which other folders count.
    pub reach: Reach,
    /// `CLAUDE_CONFIG_DIR`, which takes the place of `~/.claude`.
    claude: Option<PathBuf>,
}

/// Where to look for a user's files, besides their [`Home`] and the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// In other hosts' folders, such as `~/.claude`, and in the folders above the project.
    OtherHosts,
    /// Only above the project, since `AGENT_HOME` is set.
    Above,
    /// Nowhere.
    Apart,
}

impl Home {
    /// `folder` alone, which is also `~`. What is found there is the same on every machine.
    pub fn apart(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            tilde: Some(folder.into()),
            reach: Reach::Apart,
            claude: None,
        }
    }

    /// Those of the folders `~/NAME` that count.
    pub fn other_hosts(&self, names: &[&str]) -> Vec<PathBuf> {
        let folder = |name: &&str| {
            let moved = self.claude.clone().filter(|_| *name == ".claude");
            moved.or_else(|| Some(self.tilde.as_ref()?.join(name)))
        };
        names.iter().filter(|_| self.reach == Reach::OtherHosts).filter_map(folder).collect()
    }

    /// Every settings file that the user may have, the strongest first: ours, then Claude Code's.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let folders = [self.folder.clone()].into_iter().chain(self.other_hosts(&[".claude"]));
        folders.map(|folder| folder.join("settings.json")).collect()
    }
}

impl Deref for Home {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.folder
    }
}

/// `AGENT_HOME`, or else `loop-to-mcp` in the platform's config folder.
pub fn home() -> Result<Home> {
    // A relative folder would be looked for in the project, which could then bring its own consent.
    let tilde = env::home_dir().filter(|folder| folder.is_absolute());
    let tilde = tilde.map(|folder| disk::real_path(&folder).unwrap_or(folder));
    if let Some(moved) = env::var_os("AGENT_HOME").filter(|home| !home.is_empty()) {
        let folder = std::path::absolute(moved).context("AGENT_HOME is not a usable path")?;
        return Ok(Home { folder, tilde, reach: Reach::Above, claude: None });
    }
    // On macOS the "config" folder is Preferences, which is for the system's own files.
    let folders = choose_native_strategy().ok();
    let config =
        folders.map(|it| if cfg!(target_os = "macos") { it.data_dir() } else { it.config_dir() });
    let config = config.filter(|folder| folder.is_absolute());
    let config = config.context("there is no home folder for your settings; set AGENT_HOME")?;
    let claude = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from).filter(|it| it.is_absolute());
    let claude = claude.map(|folder| disk::real_path(&folder).unwrap_or(folder));
    Ok(Home { folder: config.join("loop-to-mcp"), tilde, reach: Reach::OtherHosts, claude })
}
