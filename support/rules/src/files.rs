//! Which settings files there are, and how far each is trusted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use config::{Document, Home, Project};

use crate::settings::Settings;

/// When a file's allow rules and its mode count. What it takes away always does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The user wrote it, for this agent.
    AtOnce,
    /// It came with the checkout.
    AfterConsent,
    /// The user wrote it for another host, and has granted this one nothing.
    Never,
}

impl Settings {
    /// The user's files and the project's, the weakest first, but for those that are `named`.
    pub fn found(root: &Path, home: &Home, named: &[PathBuf]) -> Result<Vec<(Self, Trust)>> {
        let project = Project::find(root, home);
        let real = |path: &PathBuf| disk::real_path(path).ok();
        let mut seen: Vec<_> = named.iter().filter_map(real).collect();
        let mut found = Vec::new();
        for (index, path) in home.settings_files().iter().enumerate() {
            let is_new = real(path).is_none_or(|real| !seen.contains(&real));
            seen.extend(real(path));
            if is_new && let Some(file) = Document::read_if_present(path)? {
                let settings = Self::new(file, root, &[root, project.root()])?;
                found.push((settings, if index == 0 { Trust::AtOnce } else { Trust::Never }));
            }
        }
        for path in project.settings_files().iter().rev() {
            let is_new = real(path).is_none_or(|real| !seen.contains(&real));
            // `.claude` may be a file, or the user's own folder.
            if is_new
                && path.parent().is_some_and(Path::is_dir)
                && let Some(file) = Document::read_if_present(path)?
            {
                let folder = path.ancestors().nth(2).unwrap_or(root);
                found.push((Self::new(file, root, &[folder])?, Trust::AfterConsent));
            }
        }
        Ok(found)
    }

    /// A file that the user has named. If it is the project's, it means what it does when found.
    pub fn named(path: &Path, root: &Path) -> Result<Self> {
        let (file, real) = (Document::read(path)?, disk::real_path(path)?);
        let project = config::home().map(|home| Project::find(root, &home));
        let own = project.map(|project| project.settings_files()).unwrap_or_default();
        let own = own.iter().find(|it| disk::real_path(it).is_ok_and(|it| it == real));
        Self::new(file, root, &[own.and_then(|it| it.ancestors().nth(2)).unwrap_or(root)])
    }
}
