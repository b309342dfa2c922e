//! The files below a folder as git would see them, and what that leaves out.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};
use ignore::{DirEntry, WalkBuilder};
use tokio_util::sync::CancellationToken;

/// A walk stops here. A home folder can hold millions.
pub(super) const MAX_FILES: usize = 200_000;

#[derive(Default)]
pub(super) struct Walk {
    /// All but folders, in a fixed order.
    pub(super) files: Vec<DirEntry>,
    /// Files and folders that `.gitignore` names, or that lay ahead when the walk stopped.
    pub(super) unseen: Vec<PathBuf>,
    pub(super) troubles: Vec<String>,
}

impl Walk {
    pub(super) fn of(start: &Path, obeys_git: bool, stop: &CancellationToken) -> Self {
        let mut entries = WalkBuilder::new(start);
        // In a repository, a `.gitignore` above its root does not count. With none, any does.
        let is_in_git = start.ancestors().any(|folder| folder.join(".git").exists());
        entries.hidden(false).require_git(is_in_git).git_global(false).ignore(false);
        entries.git_ignore(obeys_git).git_exclude(obeys_git);
        entries.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);

        // The walker does not say what it passes over. So note what each folder has, and tick it off.
        let (mut walk, mut unseen) = (Self::default(), HashSet::<OsString>::new());
        for entry in entries.build().take_while(|_| !stop.is_cancelled()) {
            let Ok(entry) = entry.map_err(|why| walk.troubles.push(why.to_string())) else {
                continue;
            };
            walk.troubles.extend(entry.error().map(ToString::to_string));
            unseen.remove(entry.path().as_os_str());
            if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                let inside = fs::read_dir(entry.path()).into_iter().flatten().flatten();
                unseen.extend(
                    inside.filter(|it| it.file_name() != ".git").map(|it| it.path().into()),
                );
            } else {
                walk.files.push(entry);
            }
            if walk.is_cut_short() {
                break;
            }
        }
        Self { unseen: unseen.into_iter().map(Into::into).collect(), ..walk }
    }

    pub(super) fn is_cut_short(&self) -> bool {
        self.files.len() == MAX_FILES
    }
}

/// A call's `glob`. With no `/` it is about a file's name, and after a `!` it picks all the others.
pub(super) struct Filter {
    glob: GlobMatcher,
    picks: bool,
}

impl Filter {
    pub(super) fn new(text: &str) -> Result<Self> {
        let pattern = text.trim_start_matches('!').trim_start_matches("./");
        let pattern = match pattern {
            folder if folder.ends_with('/') => format!("{folder}**"),
            name if !name.contains('/') => format!("**/{name}"),
            path => path.into(),
        };
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        let glob = glob.context("glob must be a pattern such as *.rs")?.compile_matcher();
        Ok(Self { glob, picks: !text.starts_with('!') })
    }

    /// The pattern may begin at any of `folders`.
    pub(super) fn takes(&self, file: &Path, folders: [&Path; 2]) -> bool {
        let names = folders.into_iter().filter_map(|folder| file.strip_prefix(folder).ok());
        names.chain([file]).any(|name| self.glob.is_match(name)) == self.picks
    }
}
