//! Which files of a place are skills, commands or agents.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use crate::{Part, Place, Places};

const MAX_DEPTH: usize = 6;
/// For one folder such as `skills/`. What is inside a skill does not count.
const MAX_ENTRIES: usize = 5000;

/// A file, and the name that its path gives it: `git:commit` for `commands/git/commit.md`.
pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
}

impl Places {
    /// The files in order of name. What cannot be listed goes to `warnings`.
    pub(crate) fn files(&self, place: &Place, part: Part, warnings: &mut Vec<String>) -> Vec<File> {
        let mut files = Vec::new();
        let mut warn = |path: &Path, why: &str| {
            warnings.push(format!("{} is left out: {why}", self.show(path)));
        };
        let (usual, singular) = (part.name(), part.name().trim_end_matches('s'));
        if place.root.join(singular).is_dir() && !place.root.join(usual).exists() {
            let is_read =
                place.plugin.is_some() && starts(place, part).is_ok_and(|it| !it.is_empty());
            if !is_read {
                warn(&place.root.join(singular), &format!("call that folder `{usual}`"));
            }
        }
        match starts(place, part) {
            Ok(all) => all.iter().for_each(|start| walk(start, part, &mut files, &mut warn)),
            Err(why) => warn(&place.root.join(part.name()), &format!("{why:#}")),
        }
        files
    }
}

/// A manifest's `skills` adds to the usual folder. Its `commands` and `agents` replace theirs.
fn starts(place: &Place, part: Part) -> Result<Vec<PathBuf>> {
    let key = part.name();
    let manifest = place.plugin.as_ref().and_then(|plugin| plugin.manifest.as_ref());
    let named = match manifest.map(|it| it.get::<Value>()).transpose()?.map(|it| it[key].clone()) {
        None | Some(Value::Null) => None,
        Some(Value::Array(paths)) => Some(paths),
        Some(path) => Some(vec![path]),
    };

    let (mut starts, usual) = (Vec::new(), place.root.join(key));
    if usual.symlink_metadata().is_ok() && (named.is_none() || part == Part::Skills) {
        starts.push(usual);
    } else if part == Part::Skills && place.plugin.is_some() && skill_in(&place.root).is_some() {
        starts.push(place.root.clone());
    }
    for path in named.iter().flatten() {
        let path =
            path.as_str().with_context(|| format!("the manifest's `{key}` must be paths"))?;
        let path = path.replace('\\', "/").replace("${CLAUDE_PLUGIN_ROOT}", ".");
        let mut start = place.root.clone();
        for name in Path::new(&path).components() {
            match name {
                Component::CurDir => {}
                Component::Normal(name) => start.push(name),
                _ => bail!("the manifest's `{key}` leads out of the plugin; start it with ./"),
            }
        }
        starts.push(start);
        ensure!(starts.len() <= MAX_ENTRIES, "the manifest names over {MAX_ENTRIES} paths");
    }
    starts.dedup();
    Ok(starts)
}

fn walk(start: &Path, part: Part, files: &mut Vec<File>, warn: &mut impl FnMut(&Path, &str)) {
    let walk = WalkDir::new(start).follow_links(true).max_depth(MAX_DEPTH).sort_by_file_name();
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut entries =
        walk.into_iter().filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
    for _ in 0..=MAX_ENTRIES {
        let entry = match entries.next() {
            None => return,
            Some(Ok(entry)) => entry,
            Some(Err(error)) => {
                let why = error.io_error().map(|error| error.kind().to_string());
                let why = why.as_deref().unwrap_or("it is a link to a folder that holds it");
                warn(
                    error.path().unwrap_or(start),
                    &why.replace("entity not found", "no such file"),
                );
                continue;
            }
        };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let is_markdown = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
        if is_folder
            && part == Part::Skills
            && let Some(file) = skill_in(path)
        {
            files.push(File { path: file, name: name_of(Path::new(entry.file_name())) });
            entries.skip_current_dir();
        } else if is_folder && entry.depth() == MAX_DEPTH {
            warn(path, &format!("it is over {MAX_DEPTH} folders deep, the limit"));
        } else if is_folder {
        } else if let Some(advice) = misnamed(path, part) {
            warn(path, advice);
        } else if !is_markdown {
        } else if part != Part::Skills {
            let inside = path.strip_prefix(start).ok().filter(|inside| *inside != "");
            let name = name_of(&inside.unwrap_or(entry.file_name().as_ref()).with_extension(""));
            files.push(File { path: path.into(), name });
        } else if entry.depth() <= 2 && !entry.file_name().eq_ignore_ascii_case("README.md") {
            warn(path, "a skill is a folder with a file called SKILL.md in it");
        }
    }
    warn(start, &format!("all after its first {MAX_ENTRIES} files and folders, the limit"));
}

/// What to do about a file that was probably meant to be read. Notepad saves `SKILL.md.txt`.
fn misnamed(path: &Path, part: Part) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    match part {
        Part::Skills if name.starts_with("skill.") || name.starts_with("skills.") => {
            Some("call it SKILL.md")
        }
        Part::Skills => ends(&[".zip", ".skill"]).then_some("unpack it into a folder"),
        _ => ends(&[".txt", ".markdown", ".mdx", ".mdc"]).then_some("its name must end in .md"),
    }
}

fn skill_in(folder: &Path) -> Option<PathBuf> {
    let files = ["SKILL.md", "skill.md", "Skill.md", "SKILL.MD"].map(|name| folder.join(name));
    files.into_iter().find(|file| file.symlink_metadata().is_ok())
}

fn name_of(path: &Path) -> String {
    path.iter().map(|name| word(&name.to_string_lossy())).collect::<Vec<_>>().join(":")
}

/// A name goes after a slash and into a list, so it must be one word.
pub(crate) fn word(name: &str) -> String {
    let is_accent = |c| ('\u{300}'..='\u{36f}').contains(&c); // As macOS spells file names.
    let fits = |c: char| c.is_alphanumeric() || is_accent(c) || "-_.".contains(c);
    disk::head(name.trim(), 256).replace(|c| !fits(c), "-")
}
