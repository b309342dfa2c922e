//! Reads each file once, and after it the files that it imports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use async_trait::async_trait;

use super::markdown;
use super::places::{Places, Reach};

const MAX_FILE_BYTES: u64 = 256 * 1024;
/// For the text of all files together.
const MAX_BYTES: usize = 256 * 1024;
/// For the files that are tried, whether or not they are read.
const MAX_FILES: usize = 500;
/// As in Claude Code.
const MAX_HOPS: usize = 4;

/// One file of instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path, from the workspace if it is in the workspace or straight above it.
    pub name: String,
    /// Whether it is the user's own, for every project.
    pub is_users: bool,
    /// What it says.
    pub text: String,
}

/// A file that is about to be read.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    /// As it was named.
    pub path: &'a Path,
    /// Where that leads.
    pub real: &'a Path,
    /// The name of the file that imports it.
    pub importer: Option<&'a str>,
    /// Whether it lies outside the project, and no file of the user's asked for it.
    pub is_outside: bool,
}

/// The host's say in what is read.
#[async_trait]
pub trait Guard: Sync {
    /// Fails, with the reason, if the file may not be read.
    async fn permit(&self, wanted: Wanted<'_>) -> Result<()>;

    /// Something was left out.
    fn warn(&self, warning: String);
}

struct Next {
    path: PathBuf,
    reach: Reach,
    importer: Option<String>,
    hops: usize,
}

/// Every file that applies, the nearest last. `visited` are real paths that tools have been to.
pub async fn read(places: &Places, visited: &[PathBuf], guard: &dyn Guard) -> Vec<File> {
    let found = places.files(visited, &|warning| guard.warn(warning)).into_iter().rev();
    let mut stack: Vec<_> =
        found.map(|(path, reach)| Next { path, reach, importer: None, hops: 0 }).collect();
    let mut reader = Reader { places, guard, seen: HashSet::new(), files: Vec::new(), tried: 0 };
    while let Some(next) = stack.pop() {
        match reader.read(&next).await {
            Ok(imports) => stack.extend(imports.into_iter().rev()),
            Err(why) => {
                let by =
                    next.importer.map(|it| format!(", which {it} imports,")).unwrap_or_default();
                guard.warn(format!("{}{by} is left out: {why:#}", places.show(&next.path)));
            }
        }
        if reader.tried >= MAX_FILES && !stack.is_empty() {
            guard.warn(format!(
                "over {MAX_FILES} instruction files are named; the rest are left out"
            ));
            break;
        }
    }
    reader.files
}

struct Reader<'a> {
    places: &'a Places,
    guard: &'a dyn Guard,
    /// Real paths. This is what ends a cycle.
    seen: HashSet<PathBuf>,
    files: Vec<File>,
    tried: usize,
}

impl Reader<'_> {
    /// Returns its imports.
    async fn read(&mut self, next: &Next) -> Result<Vec<Next>> {
        let Next { path, reach, importer, hops } = next;
        self.tried += 1;
        let is_ours = importer.is_none() || path.starts_with(self.places.workspace());
        ensure!(is_ours || !is_remote(&path.to_string_lossy()), "it is a network path");

        let real = disk::real_path(path)?;
        if self.seen.contains(&real) {
            self.tried -= 1;
            return Ok(Vec::new());
        }
        ensure!(*hops <= MAX_HOPS, "it is over {MAX_HOPS} imports deep");
        ensure!(real.exists(), "no such file");
        let is_outside = matches!(reach, Reach::Within(folder) if !real.starts_with(folder));
        let importer = importer.as_deref();
        self.guard.permit(Wanted { path, real: &real, importer, is_outside }).await?;
        self.seen.insert(real.clone());

        let (text, mentions) = markdown::parse(&disk::read_text(&real, MAX_FILE_BYTES)?.text);
        // Whoever wrote the checkout must not borrow the reach of a file that imports theirs.
        let workspace = self.places.workspace();
        let is_theirs = real.starts_with(workspace) && (*hops > 0 || !is_users(reach));
        let reach = if is_theirs { Reach::Within(workspace.into()) } else { reach.clone() };

        let name = self.places.show(if importer.is_some() { &real } else { path });
        // It heads a section and a row of `context`, and must not be able to begin another.
        let name = name.replace(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'], "\\n");
        let is_copy = |file: &File| file.text == text && folder(&file.name) == folder(&name);
        if text.is_empty() || self.files.iter().any(is_copy) {
            return Ok(Vec::new());
        }
        let bytes = text.len() + self.files.iter().map(|it| it.text.len()).sum::<usize>();
        ensure!(bytes <= MAX_BYTES, "it would take the instructions over {MAX_BYTES} bytes");
        self.files.push(File { name: name.clone(), is_users: is_users(&reach), text });

        let mut imports = Vec::new();
        let path_of = |mention: &str| match (mention.strip_prefix("~/"), &self.places.tilde) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => real.parent().unwrap_or(&real).join(mention),
        };
        for mention in mentions {
            let there = mention.readings().find(|it| is_remote(it) || path_of(it).is_file());
            let missing = || mention.readings().rfind(|it| markdown::is_surely_a_path(it));
            if let Some(path) = there.or_else(missing).map(path_of) {
                let (reach, importer) = (reach.clone(), Some(name.clone()));
                imports.push(Next { path, reach, importer, hops: hops + 1 });
            }
        }
        Ok(imports)
    }
}

/// On Windows, merely to look at such a path is to log in to another machine.
fn is_remote(path: &str) -> bool {
    path.replace('\\', "/").starts_with("//")
}

fn is_users(reach: &Reach) -> bool {
    matches!(reach, Reach::Anywhere)
}

fn folder(name: &str) -> Option<&Path> {
    Path::new(name).parent()
}
