//! Which files a search may see. The gate judges one call, and this call reads a thousand files.
//! So the gate is asked about the folder, and the same policy about each file in it.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use models::Output;
use s01_loop::Workspace;
use s02_tools::Effect;
use s07_permissions::{Mode, Policy, Verdict};
use servers::finding::{self, Found};
use tokio_util::sync::CancellationToken;

use super::walk::{Filter, MAX_FILES, Walk};

type Files<'a> = &'a mut dyn Iterator<Item = Found>;

#[derive(Clone)]
pub(super) struct Visible {
    pub(super) tool: &'static str,
    workspace: Workspace,
    /// The policy in bypass mode. What is left to object is the rules, and the secret files.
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

    /// What `say` makes of the files under `path`, and of that folder's name. A walk blocks, so it
    /// has a thread of its own.
    pub(super) async fn report(
        &self,
        path: Option<String>,
        glob: Option<String>,
        say: impl FnOnce(Files<'_>, &str) -> Vec<String> + Send + 'static,
    ) -> Result<Output> {
        let (visible, stop) = (self.clone(), CancellationToken::new());
        let _when_dropped = stop.clone().drop_guard();
        let filter =
            glob.as_deref().filter(|glob| !glob.is_empty()).map(Filter::new).transpose()?;
        let path = path.unwrap_or_default();
        tokio::task::spawn_blocking(move || visible.walk(&path, filter, &stop, say)).await?
    }

    fn walk(
        &self,
        path: &str,
        filter: Option<Filter>,
        stop: &CancellationToken,
        say: impl FnOnce(Files<'_>, &str) -> Vec<String>,
    ) -> Result<Output> {
        let (root, start) = (self.workspace.root(), self.workspace.resolve(path)?);
        ensure!(start.exists(), "cannot look in {path}: {}", disk::missing(&start));
        let mut walk = Walk::of(&start, true, stop);
        // Whoever names a folder in which all is ignored, as under `build/*`, wants to see it.
        if walk.files.is_empty() && start != root {
            walk = Walk::of(&start, false, stop);
        }
        let is_wanted =
            |file: &Path| filter.as_ref().is_none_or(|it| it.takes(file, [root, &start]));
        let (asked, secrets) = (root.join(path), self.rules.secrets());
        let was_judged = start.is_file() || secrets.hold(&start.join("…"));

        // To judge a file is slow. Most are neither secret nor like anything that a rule names.
        let mut sieve = self.rules.sieve(&["read_file", self.tool]);
        let (mut files, mut withheld, mut unwanted) = (Vec::new(), 0, 0);
        for entry in walk.files.iter().take_while(|_| !stop.is_cancelled()) {
            let file = entry.path();
            if !is_wanted(file) {
                unwanted += 1;
                continue;
            }
            // A rule may name the file as it was asked for, by way of a link.
            let mut as_asked = asked.clone();
            as_asked.extend(file.strip_prefix(&start)?);
            let is_caught = sieve.catches(file) || asked != start && sieve.catches(&as_asked);
            let is_kept = (is_caught || secrets.hold(file)) && !self.may_show(&as_asked);
            if is_kept && is_caught {
                withheld += 1;
                continue;
            }
            let path = entry.file_type().filter(|kind| kind.is_file()).map(|_| file.into());
            let path = path.ok_or_else(|| anyhow!("it is a link, pipe or device"));
            files.push(Found {
                name: rules::show(file, root),
                path,
                is_secret: is_kept && !was_judged,
            });
        }
        let fits_none = files.is_empty() && unwanted > 0;
        let mut files = files.into_iter().take_while(|_| !stop.is_cancelled());
        let mut lines = say(&mut files, &finding::top(&start, root));

        // "No matches" must not be taken for "it is nowhere".
        if fits_none {
            lines.push(format!("[Files that do not fit the glob: {unwanted}.]"));
        }
        if withheld > 0 {
            lines.push(format!("[Files that a rule keeps out of this: {withheld}.]"));
        }
        let unseen =
            walk.unseen.iter().filter(|it| (it.is_dir() || is_wanted(it)) && !sieve.catches(it));
        let unseen = unseen.map(|it| rules::show(it, root) + if it.is_dir() { "/" } else { "" });
        let why = match walk.is_cut_short() {
            true => format!("by .gitignore or the limit of {MAX_FILES} files"),
            false => "by .gitignore".into(),
        };
        lines.extend(finding::left_out(&why, unseen.collect()));
        if let [first, ..] = &walk.troubles[..] {
            lines.push(format!("[Could not be read: {first} ({} in all).]", walk.troubles.len()));
        }
        Ok(Output::ok(lines.join("\n")))
    }
}
