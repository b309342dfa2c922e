//! Which files there are. The more general come first, so that the nearest has the last word.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use config::{Home, Project};
use walkdir::WalkDir;

/// Under a folder of rules, no more entries than this are looked at.
const MAX_RULE_ENTRIES: usize = 2000;

/// Where to look.
#[derive(Clone, Debug)]
pub struct Places {
    project: Project,
    /// The first of these that has any instructions has the user's.
    users: Vec<PathBuf>,
    /// What `~` stands for.
    pub(crate) tilde: Option<PathBuf>,
    /// Whether to look above the repository too.
    climbs: bool,
}

/// Where a file, and what it imports, may lead with nobody's consent.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    Anywhere,
    Within(PathBuf),
}

impl Places {
    /// `workspace` must be a real path.
    pub fn find(workspace: &Path, home: &Home) -> Self {
        let users = [vec![home.to_path_buf()], home.other_hosts(&[".claude", ".codex"])].concat();
        let climbs = home.reach != config::Reach::Apart;
        Self { project: Project::find(workspace, home), users, tilde: home.tilde.clone(), climbs }
    }

    /// The folder that tools work in.
    pub fn workspace(&self) -> &Path {
        self.project.workspace()
    }

    /// The user's files; those from the top of the disk down to the workspace; and those on the
    /// way from there to each of `visited`.
    pub(crate) fn files(
        &self,
        visited: &[PathBuf],
        warn: &dyn Fn(String),
    ) -> Vec<(PathBuf, Reach)> {
        let mut users = self.users.iter().map(|folder| {
            misnamed(folder, warn);
            [agents(folder), named(folder, &["CLAUDE.md"]), rules(folder, warn)].concat()
        });
        let users = users.find(|files| !files.is_empty()).unwrap_or_default();
        let mut files: Vec<_> = users.into_iter().map(|file| (file, Reach::Anywhere)).collect();

        let (workspace, root) = (self.workspace(), self.project.root());
        let mut folders: Vec<_> = workspace.ancestors().collect();
        folders.retain(|folder| self.climbs || folder.starts_with(root));
        folders.reverse();
        for path in visited {
            let below = path.ancestors().take_while(|folder| folder.starts_with(workspace));
            folders.extend(below.collect::<Vec<_>>().into_iter().rev());
        }
        let mut seen = HashSet::new();
        for folder in folders.into_iter().filter(|folder| seen.insert(*folder)) {
            let is_above_in_project = folder.starts_with(root) && workspace.starts_with(folder);
            let reach = if is_above_in_project { folder } else { workspace };
            // `~/.claude` is the user's own, and no part of a project that lies under `~`.
            let is_home = !folder.starts_with(root) && self.tilde.as_deref() == Some(folder);
            if folder.starts_with(root) {
                misnamed(folder, warn);
            }
            let found = in_folder(folder, !is_home, warn).into_iter();
            files.extend(found.map(|file| (file, Reach::Within(reach.into()))));
        }
        files
    }

    /// A path from the workspace, if the file is in it or straight above it.
    pub(crate) fn show(&self, path: &Path) -> String {
        let above = self.workspace().ancestors().position(|folder| Some(folder) == path.parent());
        let short = match (path.strip_prefix(self.workspace()), above, path.file_name()) {
            (Ok(inside), ..) => inside.into(),
            (_, Some(steps), Some(name)) => Path::new(&"../".repeat(steps)).join(name),
            _ => return path.display().to_string(),
        };
        short.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

fn in_folder(folder: &Path, with_dot_claude: bool, warn: &dyn Fn(String)) -> Vec<PathBuf> {
    let mut files = [agents(folder), named(folder, &["CLAUDE.md"])].concat();
    if with_dot_claude {
        let hidden = folder.join(".claude");
        files.extend([named(&hidden, &["AGENTS.md", "CLAUDE.md"]), rules(&hidden, warn)].concat());
    }
    [files, named(folder, &["CLAUDE.local.md"])].concat()
}

/// Codex's override takes the place of the file beside it, unless it is empty.
fn agents(folder: &Path) -> Vec<PathBuf> {
    let instead = folder.join("AGENTS.override.md");
    match instead.metadata() {
        Ok(file) if file.len() > 0 => vec![instead],
        _ => named(folder, &["AGENTS.md"]),
    }
}

/// Names each file that was probably meant. It is not read: `docs/agents.md` may be about agents.
fn misnamed(folder: &Path, warn: &dyn Fn(String)) {
    for (meant, stems) in [
        ("AGENTS.md", &["AGENTS", "agents", "Agents", "AGENT", "agent"][..]),
        ("CLAUDE.md", &["CLAUDE", "claude", "Claude"]),
    ] {
        if !named(folder, &[meant]).is_empty() {
            continue;
        }
        let ends = ["md", "MD", "md.txt", "md.md", "txt", "markdown"];
        let names = stems.iter().flat_map(|stem| ends.map(|end| format!("{stem}.{end}")));
        if let Some(file) = names.map(|name| folder.join(name)).find(|file| file.is_file()) {
            warn(format!(
                "{} is not read. If it has instructions, call it {meant}",
                file.display()
            ));
        }
    }
}

/// A broken link counts, so that it is reported.
fn named(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let paths = names.iter().map(|name| folder.join(name));
    paths.filter(|path| path.symlink_metadata().is_ok()).collect()
}

fn rules(folder: &Path, warn: &dyn Fn(String)) -> Vec<PathBuf> {
    let folder = folder.join("rules");
    if !folder.is_dir() {
        return Vec::new();
    }
    let mut entries = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
    let is_text = |end: &OsStr| ["txt", "mdc", "markdown"].iter().any(|it| end == *it);
    let mut files = Vec::new();
    for entry in entries.by_ref().take(MAX_RULE_ENTRIES) {
        match entry {
            Ok(entry)
                if entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) =>
            {
                files.push(entry.into_path());
            }
            Ok(entry) if entry.path().extension().is_some_and(is_text) => {
                warn(format!("{} is not read: a rule's name ends in .md", entry.path().display()));
            }
            Ok(_) => {}
            Err(error) => warn(format!("some rules are left out: {error}")),
        }
    }
    if entries.next().is_some() {
        let folder = folder.display();
        warn(format!("{folder} has over {MAX_RULE_ENTRIES} entries; the rest are left out"));
    }
    files
}
