//! Where the workspace's protected and secret files are now. Which those are, the gate says.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use s02_tools::Effect;
use s07_permissions::{Policy, Verdict};

use super::walls::{Mount, Mounts};

/// Other people's code and what a build makes: vast, and full of `.vscode` and `cacert.pem`.
const UNSEARCHED: [&str; 4] = ["node_modules", "target", "site-packages", "__pycache__"];

const MAX_NAMES: usize = 500_000;

#[derive(Default)]
pub(super) struct Survey {
    pub(super) mounts: Mounts,
    /// The outermost protected files and folders, each with its target if it is a link.
    pub(super) protected: BTreeMap<PathBuf, Option<PathBuf>>,
    pub(super) unsearched: Vec<PathBuf>,
}

impl Survey {
    pub(super) fn of(workspace: &Path, policy: &Policy) -> Result<Self> {
        let (mut survey, mut names) = (Self::default(), 0);
        fs::read_dir(workspace).context("the workspace cannot be listed")?;
        let mut sieve = policy.sieve(&["bash"]);
        let is_ruled_out = |path: &Path| {
            policy.judge("bash", &Effect::Read(path.into())).verdict != Verdict::Allow
        };
        let mut waiting = vec![(workspace.to_owned(), false)];
        while let Some((folder, is_protected)) = waiting.pop() {
            let Ok(entries) = fs::read_dir(&folder) else {
                // Its owner could open it again, and we cannot tell what is in it.
                survey.mount(&folder, Mount::Hidden);
                continue;
            };
            for entry in entries.flatten() {
                names += 1;
                ensure!(names <= MAX_NAMES, "the workspace has over {MAX_NAMES} files to search");
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let is_outermost =
                    !is_protected && (policy.protected().holds(&path) || makes_a_repository(&path));
                if is_outermost {
                    survey.protected.insert(path.clone(), fs::read_link(&path).ok());
                }
                if is_outermost || (is_protected && kind.is_symlink()) {
                    survey.mount(&path, Mount::ReadOnly);
                }
                if kind.is_dir() && UNSEARCHED.iter().any(|name| path.ends_with(name)) {
                    survey.unsearched.push(path);
                } else if (policy.secrets().hold(&path) && !path.is_dir())
                    || (sieve.catches(&path) && is_ruled_out(&path))
                {
                    survey.mount(&path, Mount::Hidden);
                } else if kind.is_dir() {
                    // Of git's own files, only a hook may be a link to one of the project's.
                    let inner = if path.ends_with(".git") { path.join("hooks") } else { path };
                    waiting.push((inner, is_protected || is_outermost));
                }
            }
        }
        Ok(survey)
    }

    /// A mount cannot cover a link, so it covers what the link leads to.
    pub(super) fn mount(&mut self, path: &Path, mount: Mount) {
        if let Ok(real) = fs::canonicalize(path) {
            let known = self.mounts.entry(real).or_insert(mount);
            *known = mount.max(*known);
        }
    }
}

/// Git takes any folder with these three for a repository, and obeys the `config` beside them.
fn makes_a_repository(path: &Path) -> bool {
    path.ends_with("HEAD") && ["objects", "refs"].iter().all(|it| path.with_file_name(it).exists())
}
