//! The `files` server: s02's three file tools just as they are, and two for finding things.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use async_trait::async_trait;
use models::Output;
use s01_loop::Workspace;
use s02_tools::{EditFile, Effect, Pool, ReadFile, Tool, WriteFile};
use schemars::JsonSchema;
use serde::Deserialize;
use walkdir::WalkDir;

/// The most lines that a listing or a search returns.
const LINE_LIMIT: usize = 500;

/// Larger files are not searched.
const SEARCH_LIMIT: u64 = 8 * 1024 * 1024;

/// The most skipped files that are named.
const SKIPPED_LIMIT: usize = 20;

/// The five tools. The host's gate cannot see which paths a server touches, so they are confined.
pub fn file_tools(folder: &Path) -> Result<Pool> {
    let workspace = Workspace::confined(folder)?;
    Pool::default()
        .with(ReadFile(workspace.clone()))?
        .with(WriteFile(workspace.clone()))?
        .with(EditFile(workspace.clone()))?
        .with(ListFiles(workspace.clone()))?
        .with(SearchFiles(workspace))
}

struct ListFiles(Workspace);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "it would become part of the schema")]
pub struct ListArgs {
    /// The folder; the whole project if not given
    pub path: Option<String>,
}

#[async_trait]
impl Tool for ListFiles {
    type Args = ListArgs;

    fn name(&self) -> &str {
        "list_files"
    }

    fn description(&self) -> &str {
        "List the files in a folder and below it. Skips hidden folders, target and node_modules."
    }

    fn effect(&self, args: &ListArgs) -> Effect {
        Effect::Read(self.0.root().join(args.path.as_deref().unwrap_or(".")))
    }

    async fn run(&self, args: ListArgs) -> Result<Output> {
        list(walk(&self.0, args.path)?)
    }
}

struct SearchFiles(Workspace);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "it would become part of the schema")]
pub struct SearchArgs {
    /// The exact text to look for
    pub text: String,
    /// The folder or file; the whole project if not given
    pub path: Option<String>,
}

#[async_trait]
impl Tool for SearchFiles {
    type Args = SearchArgs;

    fn name(&self) -> &str {
        "search_files"
    }

    fn description(&self) -> &str {
        "Find the lines that hold some text. Searches the text files of up to 8 MiB that list_files shows."
    }

    fn effect(&self, args: &SearchArgs) -> Effect {
        Effect::Read(self.0.root().join(args.path.as_deref().unwrap_or(".")))
    }

    async fn run(&self, args: SearchArgs) -> Result<Output> {
        search(walk(&self.0, args.path)?, &args.text)
    }
}

/// What `list_files` says of these files.
pub fn list(files: impl Iterator<Item = (String, Result<PathBuf>)>) -> Result<Output> {
    report(files, "No files.", |name, _| Ok(vec![name.into()]))
}

/// What `search_files` says of these files.
pub fn search(
    files: impl Iterator<Item = (String, Result<PathBuf>)>,
    wanted: &str,
) -> Result<Output> {
    ensure!(!wanted.is_empty(), "text is empty; say what to look for");
    report(files, "No matches.", |name, file| {
        let text = disk::read_text(file, SEARCH_LIMIT)?.text;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains(wanted));
        let hit = |(number, line): (usize, &str)| {
            let more = if line.len() > 200 { "..." } else { "" };
            format!("{name}:{number}: {}{more}", disk::head(line, 200))
        };
        Ok(lines.map(hit).take(LINE_LIMIT + 1).collect())
    })
}

/// Each file's name, and its path or why it is passed over, in a fixed order.
fn walk(
    workspace: &Workspace,
    path: Option<String>,
) -> Result<impl Iterator<Item = (String, Result<PathBuf>)>> {
    let path = path.unwrap_or_else(|| ".".into());
    let start = workspace.resolve(&path)?;
    start.metadata().ok().with_context(|| format!("there is no file or folder {path}"))?;

    let entries = WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let bulk = name.starts_with('.') || name == "target" || name == "node_modules";
        entry.depth() == 0 || !(bulk && entry.file_type().is_dir())
    });
    let name = |path: &Path| {
        let name = path.strip_prefix(workspace.root()).unwrap_or(path);
        name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    Ok(entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.file_type().is_file() => {
            Some((name(entry.path()), Ok(entry.into_path())))
        }
        // A link could lead outside.
        Ok(entry) => Some((name(entry.path()), Err(anyhow!("it is a link, pipe or device")))),
        Err(error) => Some((name(error.path()?), Err(anyhow!("it cannot be opened")))),
    }))
}

/// The lines of each file, and then the files that were skipped: "none" must not mean "not read".
fn report(
    files: impl Iterator<Item = (String, Result<PathBuf>)>,
    if_none: &str,
    lines_of: impl Fn(&str, &Path) -> Result<Vec<String>>,
) -> Result<Output> {
    let (mut lines, mut skipped) = (Vec::new(), Vec::new());
    for (name, file) in files {
        match file.and_then(|file| lines_of(&name, &file)) {
            Ok(more) => lines.extend(more),
            Err(why) => skipped.push(format!("[Skipped {name}: {why:#}.]")),
        }
        if lines.len() > LINE_LIMIT {
            lines.truncate(LINE_LIMIT);
            lines.push(format!(
                "[Stopped at the limit of {LINE_LIMIT} lines. Try a narrower path.]"
            ));
            break;
        }
    }
    if lines.is_empty() {
        lines.push(if_none.into());
    }
    // A folder of pictures must not crowd out the log that was too large.
    skipped.sort_by_key(|notice| notice.contains("it is a binary file"));
    let unnamed = skipped.len().saturating_sub(SKIPPED_LIMIT);
    lines.extend(skipped.into_iter().take(SKIPPED_LIMIT));
    if unnamed > 0 {
        lines.push(format!("[Skipped {unnamed} more. Try a narrower path.]"));
    }
    Ok(Output::ok(lines.join("\n")))
}
