//! A project, a home and some plugins, in one temporary folder.

use std::path::PathBuf;

use plugin_files::{Part, Places};
use tempfile::TempDir;

pub(crate) struct Folders {
    pub(crate) root: PathBuf,
    _folder: TempDir,
}

impl Folders {
    /// Each path starts with `project/`, `home/` or the name of a plugin's folder.
    pub(crate) fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = TempDir::new().unwrap();
        let root = disk::real_path(folder.path()).unwrap();
        for (path, content) in files {
            disk::write_atomic(&root.join(path), content.as_ref()).unwrap();
        }
        Self { root, _folder: folder }
    }

    pub(crate) fn places(&self, plugins: &[&str]) -> Places {
        let plugins: Vec<_> = plugins.iter().map(|name| self.root.join(name)).collect();
        let parts = [Part::Skills, Part::Commands, Part::Agents];
        Places::find(
            &self.root.join("project"),
            &config::Home::apart(&self.root.join("home")),
            &plugins,
            &parts,
        )
        .unwrap()
    }

    /// Lines that are the same on every system.
    pub(crate) fn plain(&self, lines: &[String]) -> String {
        lines.join("\n").replace(&*self.root.to_string_lossy(), "").replace('\\', "/")
    }
}
