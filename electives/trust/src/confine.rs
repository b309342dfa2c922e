//! The gate decides whether a program starts. The sandbox decides what it can touch after that,
//! and it is the kernel that says no, so it does not matter who was fooled.

use std::path::{Path, PathBuf};
use std::{fs, io, process::Command};

use anyhow::{Context, Result, bail};
use process::Role;
use tempfile::TempDir;

use crate::sandbox::{self, Tripwire, Walls};

/// What `--allow-network` calls every program that is not a server.
pub(crate) const COMMANDS: &str = "bash";

/// Files in the workspace that decide what runs next, perhaps outside the sandbox.
const RUN_LATER: &str =
    ".git/config .git/commondir .git/hooks .agent .claude .claude-plugin .mcp.json";

/// What the programs that this process starts may touch.
pub(crate) struct Sandbox {
    pub(crate) workspace: PathBuf,
    pub(crate) home: PathBuf,
    pub(crate) secrets: Vec<PathBuf>,
    /// The names of those who may use the network.
    pub(crate) online: Vec<String>,
}

/// A sandbox that is up. Dropping this does not open it.
pub(crate) struct Enforced {
    _temp: TempDir,
    tripwire: Tripwire,
}

impl Sandbox {
    /// Confines every program that is started from now on. `configs` are more files to watch.
    pub(crate) fn enforce(self, configs: &[PathBuf]) -> Result<Enforced> {
        sandbox::check().context("this system cannot enforce the sandbox")?;
        let folder = TempDir::with_prefix("sandbox-").context("cannot make a temporary folder")?;
        let temp = disk::real_path(folder.path())?;
        for open in [&self.workspace, &temp] {
            let overlaps = |secret: &&PathBuf| secret.starts_with(open) || open.starts_with(secret);
            if let Some(secret) = self.secrets.iter().find(overlaps) {
                let (open, secret) = (open.display(), secret.display());
                bail!("the sandbox cannot both open {open} and hide {secret}; keep the two apart");
            }
        }
        let run_later = RUN_LATER.split(' ').map(|name| self.workspace.join(name));
        let tripwire = Tripwire::set(run_later.chain(configs.iter().cloned()).collect());

        process::before_each_start(move |role, command| {
            self.confine(role, command.as_std_mut(), &temp).map_err(io::Error::other)
        })?;
        Ok(Enforced { _temp: folder, tripwire })
    }

    fn confine(&self, role: Role, command: &mut Command, temp: &Path) -> Result<()> {
        // A disk is a file too, with every secret on it.
        let hidden = [&self.secrets[..], &["/dev".into()]].concat();
        let mut write = vec![self.workspace.clone(), temp.into()];
        let name = match role {
            Role::OwnHook => return Ok(()),
            Role::Hook { data } => {
                write.extend(data.map(PathBuf::from));
                Some(COMMANDS)
            }
            Role::Server(COMMANDS) => None, // A server cannot borrow the commands' network by its name.
            Role::Server(name) => Some(name),
            Role::Command => Some(COMMANDS),
        };
        let walls = Walls {
            // From home as well, since on a shared machine `/home` may not be listed.
            read: [all_but(Path::new("/"), &hidden), all_but(&self.home, &hidden)].concat(),
            write,
            network: self.online.iter().any(|online| Some(online.as_str()) == name),
        };
        command.env("HOME", &self.home).envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, temp)));
        sandbox::confine(&walls, command)
    }
}

impl Drop for Enforced {
    fn drop(&mut self) {
        let is_sample = |file: &PathBuf| file.extension() == Some("sample".as_ref()); // git's own
        for file in self.tripwire.tripped().into_iter().filter(|file| !is_sample(file)) {
            let advice = "What it says may run outside the sandbox, so read it first.";
            terminal::warn(format!("{} has changed. {advice}", file.display()));
        }
    }
}

/// The fewest paths that cover all of `path` except what is `hidden`.
///
/// Landlock can allow a folder, but cannot take a part of it back. So "all but `~/.ssh`" must be
/// said as a list: all else in `/`, all else in `/home`, and all else in `~`.
pub fn all_but(path: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    // To allow a link is to allow its target, which may be hidden. If not, it is listed anyway.
    if path.is_symlink() || hidden.iter().any(|secret| path.starts_with(secret)) {
        return Vec::new();
    }
    if !hidden.iter().any(|secret| secret.starts_with(path)) {
        return vec![path.into()];
    }
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries.flat_map(|entry| all_but(&entry.path(), hidden)).collect()
}
