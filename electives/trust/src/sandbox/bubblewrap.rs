//! Landlock cannot close a part of a folder that it has opened. A mount can, and bubblewrap makes
//! mounts without being root. Landlock forbids those, so a command gets one wall or the other.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use super::walls::{Mount, Mounts};

/// All is read-only. It has its own processes, its own loopback, and none of root's powers.
const BASE: &str = "--unshare-user --unshare-pid --unshare-ipc --unshare-net --cap-drop ALL \
    --ro-bind / / --dev /dev --proc /proc";

/// The program `bwrap`, which is known to work here, and the shell lines that are to run in it.
pub(crate) struct Bubblewrap {
    program: PathBuf,
    expected: Mutex<Vec<(String, Mounts)>>,
}

/// While this lives, its line runs in bubblewrap.
pub(crate) struct Expected<'a>(&'a Bubblewrap, &'a str);

impl Bubblewrap {
    /// Tries it for real: many containers, and some distributions, forbid what it needs.
    pub(crate) fn find(workspace: Option<&Path>) -> Result<Self> {
        super::check()?;
        let program = process::find_program("bwrap", Path::new("/"), None).ok();
        let program = disk::real_path(&program.context("bubblewrap (`bwrap`) is not installed")?)?;
        let is_open = workspace.is_some_and(|it| program.starts_with(it));
        ensure!(!is_open, "`bwrap` is in the workspace, where a command could replace it");

        let found = Self { program, expected: Mutex::default() };
        let mut trial = Command::new("/bin/sh");
        trial.args(["-c", ":"]).current_dir("/");
        found.put_round(&mut trial, &[("/sys".into(), Mount::Hidden)].into())?;
        let ran = trial.stdin(Stdio::null()).output().context("cannot run `bwrap`")?;
        let why = String::from_utf8_lossy(&ran.stderr);
        ensure!(ran.status.success(), "bubblewrap does not work here ({})", why.trim());
        Ok(found)
    }

    pub(crate) fn expect_line<'a>(&'a self, line: &'a str, mounts: &Mounts) -> Expected<'a> {
        self.expected().push((line.into(), mounts.clone()));
        Expected(self, line)
    }

    /// Whether `command` is `bash -c` with a line that is expected.
    pub(crate) fn expects(&self, command: &Command) -> bool {
        self.mounts_for(command).is_some()
    }

    /// Puts in the place of `command` one that runs it in bubblewrap.
    pub(crate) fn wrap(&self, command: &mut Command) -> Result<()> {
        let mounts = self.mounts_for(command).context("this command was not expected")?;
        self.put_round(command, &mounts)
    }

    fn mounts_for(&self, command: &Command) -> Option<Mounts> {
        let (last, expected) = (command.get_args().last()?, self.expected());
        expected.iter().rfind(|(line, _)| last == line.as_str()).map(|(_, mounts)| mounts.clone())
    }

    fn put_round(&self, command: &mut Command, mounts: &Mounts) -> Result<()> {
        let mut bwrap = Command::new(&self.program);
        bwrap.args(BASE.split_whitespace());
        // A map of paths has each folder before what is in it, which is the order to mount them in.
        for (path, mount) in mounts {
            if path.ancestors().skip(1).any(|above| mounts.get(above) == Some(&Mount::Hidden)) {
                continue;
            }
            match mount {
                Mount::Open => bwrap.arg("--bind").args([path, path]),
                Mount::ReadOnly => bwrap.arg("--ro-bind-try").args([path, path]),
                Mount::Hidden if path.is_dir() => bwrap
                    .args(["--perms", "0000", "--tmpfs"])
                    .arg(path)
                    .arg("--remount-ro")
                    .arg(path),
                // These mounts allow no devices, so to open it fails, and does not give "empty".
                Mount::Hidden => bwrap.args(["--ro-bind", "/dev/null"]).arg(path),
            };
        }
        let filter = super::hand_filter_to(&mut bwrap)?;
        bwrap.args(["--seccomp", &filter.to_string(), "--"]);
        bwrap.arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => bwrap.env(name, value),
                None => bwrap.env_remove(name),
            };
        }
        bwrap.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        *command = bwrap;
        Ok(())
    }

    fn expected(&self) -> MutexGuard<'_, Vec<(String, Mounts)>> {
        self.expected.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Expected<'_> {
    fn drop(&mut self) {
        let mut expected = self.0.expected();
        if let Some(place) = expected.iter().position(|(line, _)| line == self.1) {
            expected.remove(place);
        }
    }
}
