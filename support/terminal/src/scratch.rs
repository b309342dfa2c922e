//! A folder for a demo or a test to work in.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::text::secrets;

/// A temporary folder, removed on drop. Its path is shown as `<scratch>`.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    /// Makes the folder, with each `(relative path, content)` in it.
    pub fn with_files(files: &[(&str, &str)]) -> Result<Self> {
        let folder = TempDir::with_prefix("loop-to-mcp-").with_context(|| {
            let temp = std::env::temp_dir();
            format!("cannot make a scratch folder in {}; set TMPDIR to another", temp.display())
        })?;
        let path = disk::real_path(folder.path()).context("cannot find the scratch folder")?;
        for spelling in [folder.path(), &path] {
            secrets::hide(&spelling.to_string_lossy(), "<scratch>");
        }

        for (name, content) in files {
            let inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            ensure!(
                Path::new(name).components().all(inside),
                "{name} is outside the scratch folder"
            );
            let file = path.join(name);
            fs::create_dir_all(file.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&file, content))
                .with_context(|| format!("cannot write {name} in the scratch folder"))?;
        }
        Ok(Self { path, _folder: folder })
    }

    /// Absolute, with no links.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
