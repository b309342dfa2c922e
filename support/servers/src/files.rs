//! The `files` server: s02's three file tools just as they are, and two for finding things.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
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
struct ListArgs {
    /// The folder; the whole project if not given
    path: Option<String>,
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
        Ok(limited(walk(&self.0, args.path)?.map(|(name, _)| name), "No files."))
    }
}

struct SearchFiles(Workspace);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchArgs {
    /// The exact text to look for
    text: String,
    /// The folder or file; the whole project if not given
    path: Option<String>,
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
        ensure!(!args.text.is_empty(), "text is empty; say what to look for");
        let hits = walk(&self.0, args.path)?.flat_map(|(name, file)| {
            let text =
                disk::read_text(&file, SEARCH_LIMIT).map(|file| file.text).unwrap_or_default();
            let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains(&args.text));
            let hit = |(number, line)| format!("{name}:{number}: {}", disk::head(line, 200));
            lines.map(hit).take(LINE_LIMIT + 1).collect::<Vec<_>>()
        });
        Ok(limited(hits, "No matches."))
    }
}

/// Each file's name and path, in a fixed order. Links are not followed: they could lead outside.
fn walk(
    workspace: &Workspace,
    path: Option<String>,
) -> Result<impl Iterator<Item = (String, PathBuf)>> {
    let path = path.unwrap_or_else(|| ".".into());
    let start = workspace.resolve(&path)?;
    start.metadata().ok().with_context(|| format!("there is no file or folder {path}"))?;

    let entries = WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let bulk = name.starts_with('.') || name == "target" || name == "node_modules";
        entry.depth() == 0 || !(bulk && entry.file_type().is_dir())
    });
    Ok(entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(workspace.root()).unwrap_or(entry.path());
        (name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), entry.into_path())
    }))
}

fn limited(lines: impl Iterator<Item = String>, if_none: &str) -> Output {
    let mut lines: Vec<_> = lines.take(LINE_LIMIT + 1).collect();
    if let Some(last) = lines.get_mut(LINE_LIMIT) {
        *last = format!("[Stopped at the limit of {LINE_LIMIT} lines. Try a narrower path.]");
    }
    Output::ok(if lines.is_empty() { if_none.into() } else { lines.join("\n") })
}
