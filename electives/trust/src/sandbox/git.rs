//! Git must go on working, and its history must be safe. `git add` and `git commit` only add to
//! that history, so they may write `.git` unasked, as long as nothing but git itself then runs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Result, ensure};
use s01_loop::Workspace;
use s02_tools::Effect;
use s07_permissions::{Mode, Policy, Verdict};

use super::walls::{Mount, Mounts, Walls};

/// These would only fail at the inner wall, so they ask at once.
const WRITERS: &str = "add am checkout cherry-pick clone commit fetch gc init merge mv pull push \
    rebase reset restore revert rm stash switch";

const HARMLESS: [&str; 6] = ["add", "commit", "status", "diff", "log", "show"];

/// `--amend` and `--output`, which git also knows by their beginnings.
const HARMFUL: [&str; 4] = ["commit*--am*", "diff*--ou*", "log*--ou*", "show*--ou*"];

/// What a shell line is seen to do with git.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GitUse {
    /// It runs other programs too, or no git at all.
    Other,
    /// It runs nothing but git, to look.
    Reads,
    /// It runs nothing but git, to add and to commit.
    Records,
    /// It changes the repository in some other way.
    Changes,
}

impl GitUse {
    pub(crate) fn of(line: &str, workspace: &Path) -> Self {
        let commands: Vec<_> =
            rules::shell::read(line).commands.iter().map(ToString::to_string).collect();
        let writes = commands.iter().filter_map(|it| it.strip_prefix("git ")).any(|rest| {
            WRITERS.split_whitespace().any(|writer| rest.split(' ').next() == Some(writer))
        });
        let is_only_git = commands.iter().all(|it| it.starts_with("git "));
        match (is_only_git && is_harmless(line, workspace).unwrap_or(false), writes) {
            (true, true) => Self::Records,
            (true, false) => Self::Reads,
            (false, true) => Self::Changes,
            (false, false) => Self::Other,
        }
    }
}

/// The gate knows how a line can hide a word, so it is asked, with rules of our own.
fn is_harmless(line: &str, workspace: &Path) -> Result<bool> {
    let mut policy = Policy::new(&Workspace::open(workspace)?, Mode::Default);
    for verb in HARMLESS {
        policy = policy.allow(&format!("Bash(git {verb} *)"))?;
    }
    for words in HARMFUL {
        policy = policy.ask(&format!("Bash(git {words})"))?;
    }
    Ok(policy.judge("bash", &Effect::Run(line.into())).verdict == Verdict::Allow)
}

/// The repository that the workspace is in, as it was at the start.
#[derive(Default)]
pub(crate) struct Repository {
    workspace: PathBuf,
    /// Git's own folder, and the one that worktrees share. Empty if there is no repository.
    pub(crate) folders: Vec<PathBuf>,
}

impl Repository {
    pub(crate) fn find(workspace: &Path, walls: &Walls) -> Self {
        let mut found = Self { workspace: workspace.into(), folders: Vec::new() };
        found.folders = found.paths(&["rev-parse", "--git-dir", "--git-common-dir"], walls);
        found
    }

    /// Git fails on a file that it tracks and cannot open. And a secret that is just as it was
    /// committed is in `.git` anyway.
    pub(crate) fn show_what_it_holds(&self, mounts: &mut Mounts, walls: &Walls) {
        let hidden = mounts.iter().filter(|(_, mount)| **mount == Mount::Hidden);
        let inside = hidden.filter_map(|(path, _)| path.strip_prefix(&self.workspace).ok());
        let names: Vec<_> = inside.filter_map(Path::to_str).collect();
        if names.is_empty() {
            return;
        }
        let list = |which| {
            let start = ["--literal-pathspecs", "-c", "core.quotePath=false", "ls-files", which];
            self.paths(&[&start[..], &["--"], &names].concat(), walls)
        };
        let (tracked, changed) = (list("--cached"), list("--modified"));
        for file in tracked.into_iter().filter(|file| !changed.contains(file)) {
            mounts.entry(file).and_modify(|mount| *mount = Mount::ReadOnly);
        }
    }

    /// Fails if `git commit` might run what an unapproved command could have written.
    pub(crate) fn check_that_only_git_runs(
        &self,
        unsearched: &[PathBuf],
        walls: &Walls,
    ) -> Result<()> {
        let is_same = Self::find(&self.workspace, walls).folders == self.folders;
        ensure!(is_same, "the repository is not the one that was here at the start");

        let folders = self.paths(&["rev-parse", "--git-path", "hooks"], walls);
        let mut hooks = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let has_hooks = hooks.any(|hook| hook.path().extension() != Some("sample".as_ref()))
            || !self.git(&["config", "--get-regexp", r"^hook\."], walls).is_empty();
        ensure!(!has_hooks, "git would run the repository's hooks");

        let path = env::var_os("PATH").unwrap_or_default();
        let is_open = |it: PathBuf| it.is_relative() || it.starts_with(&self.workspace);
        ensure!(!env::split_paths(&path).any(is_open), "PATH has a folder of the project in it");

        // Git obeys the config of a repository inside this one, and here nobody has swept.
        let mut waiting = unsearched.to_vec();
        while let Some(folder) = waiting.pop() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                ensure!(entry.file_name() != ".git", "{} is another repository", folder.display());
                waiting.extend(entry.file_type()?.is_dir().then(|| entry.path()));
            }
        }
        Ok(())
    }

    fn paths(&self, args: &[&str], walls: &Walls) -> Vec<PathBuf> {
        let real = |line| disk::real_path(&self.workspace.join(line)).ok();
        self.git(args, walls).lines().filter_map(real).collect()
    }

    /// What git prints, or nothing if it fails. Its config can name programs, so it too has walls.
    fn git(&self, args: &[&str], walls: &Walls) -> String {
        let mut git = Command::new("git");
        git.args(args).current_dir(&self.workspace).stdin(Stdio::null());
        let ran = super::confine(walls, &mut git).ok().and_then(|()| git.output().ok());
        let printed = ran.filter(|ran| ran.status.success()).map(|ran| ran.stdout);
        String::from_utf8_lossy(&printed.unwrap_or_default()).into()
    }
}
