//! The folder that tools work in, and the check that keeps them there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Where tools work. A relative path from the model starts here.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    confined: bool,
}

impl Workspace {
    /// A workspace that tools cannot leave.
    pub fn confined(folder: &Path) -> Result<Self> {
        Ok(Self { confined: true, ..Self::open(folder)? })
    }

    /// A workspace that tools can leave, for a host that judges each call in some other way.
    pub fn open(folder: &Path) -> Result<Self> {
        let root = disk::real_path(folder).with_context(|| folder.display().to_string())?;
        ensure!(root.is_dir(), "{} is not a folder", folder.display());
        Ok(Self { root, confined: false })
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The file that `path` really leads to.
    ///
    /// Looking for `..` in the text is not enough, since a link can lead anywhere.
    /// So we follow the path first, and then ask where we are.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let real = disk::real_path(&self.root.join(path))
            .with_context(|| format!("cannot follow the path {path}"))?;
        ensure!(!self.confined || real.starts_with(&self.root), "{path} is outside the workspace");
        Ok(real)
    }
}
