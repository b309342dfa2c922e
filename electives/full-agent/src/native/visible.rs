//! Which files a search may see. The gate judges one call, and this call reads a thousand files.
//! So the gate is asked about the folder, and the same policy about each file in it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use ignore::WalkBuilder;
use models::{Content, Output};
use s01_loop::Workspace;
use s02_tools::Effect;
use s07_permissions::{Mode, Policy, Verdict};
use tokio_util::sync::CancellationToken;

/// Each file's name, and its path or why it is passed over.
type Files<'a> = &'a mut dyn Iterator<Item = (String, Result<PathBuf>)>;

#[derive(Clone)]
pub(super) struct Visible {
    pub(super) tool: &'static str,
    workspace: Workspace,
    /// The policy in bypass mode, which objects to nothing. What is left is the word of the rules.
    rules: Policy,
}

impl Visible {
    pub(super) fn new(workspace: &Workspace, policy: &Policy, tool: &'static str) -> Self {
        Self { tool, workspace: workspace.clone(), rules: policy.clone().in_mode(Mode::Bypass) }
    }

    /// To read `src` is to read all in it, so one denied file there would make the gate ask.
    /// We read only what no rule objects to, and say so as `src/…`: some file in that folder.
    pub(super) fn effect(&self, path: Option<&str>) -> Effect {
        let path = self.workspace.root().join(path.unwrap_or_default());
        let some_file = path.join("…");
        Effect::Read(if path.is_dir() && !some_file.is_symlink() { some_file } else { path })
    }

    /// Whether a walk may show this file. Nobody can be asked here, so "ask" is a no.
    fn may_show(&self, file: &Path) -> bool {
        let read = Effect::Read(file.into());
        self.rules.judge("read_file", &read).verdict == Verdict::Allow
            && self.rules.judge(self.tool, &read).verdict != Verdict::Deny
    }

    /// What `say` makes of the files under `path`. A walk blocks, so it has a thread of its own.
    pub(super) async fn report(
        &self,
        path: Option<String>,
        say: impl FnOnce(Files<'_>) -> Result<Output> + Send + 'static,
    ) -> Result<Output> {
        let (visible, stop) = (self.clone(), CancellationToken::new());
        let _when_dropped = stop.clone().drop_guard();
        let path = path.unwrap_or_default();
        tokio::task::spawn_blocking(move || visible.walk(&path, &stop, say)).await?
    }

    fn walk(
        &self,
        path: &str,
        stop: &CancellationToken,
        say: impl FnOnce(Files<'_>) -> Result<Output>,
    ) -> Result<Output> {
        let (root, start) = (self.workspace.root(), self.workspace.resolve(path)?);
        ensure!(start.exists(), "there is no file or folder {path}");
        let mut walk = WalkBuilder::new(&start);
        // In a repository, a `.gitignore` above its root does not count. With none, any does.
        let is_in_git = start.ancestors().any(|folder| folder.join(".git").exists());
        walk.hidden(false).require_git(is_in_git).git_global(false).ignore(false);
        walk.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);

        let (mut withheld, mut troubles) = (0, Vec::new());
        let entries = walk.build().take_while(|_| !stop.is_cancelled());
        let mut output = say(&mut entries.filter_map(|entry| {
            let entry = entry.map_err(|why| troubles.push(why.to_string())).ok()?;
            troubles.extend(entry.error().map(ToString::to_string));
            let kind = entry.file_type().filter(|kind| !kind.is_dir())?;
            // A rule may name the file as it was asked for, by way of a link.
            let mut asked = root.join(path);
            asked.extend(entry.path().strip_prefix(&start).ok()?);
            if !self.may_show(&asked) {
                withheld += 1;
                return None;
            }
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let name = name.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            let file = kind.is_file().then(|| entry.into_path());
            Some((name, file.ok_or_else(|| anyhow!("it is a link, pipe or device"))))
        }))?;

        // "No matches" must not be taken for "it is nowhere".
        let mut notice = |text| output.content.push(Content::Text { text });
        if withheld > 0 {
            notice(format!("[Files that a rule keeps out of this: {withheld}.]"));
        }
        if let [first, ..] = &troubles[..] {
            notice(format!("[Could not be read: {first} ({} in all).]", troubles.len()));
        }
        Ok(output)
    }
}
