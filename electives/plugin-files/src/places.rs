//! Where to look: in the project, in the user's folders, and in each plugin.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use config::{Document, Home, Part, Variables};
use serde::Deserialize;

/// This agent's own folder, the one that hosts share, and Claude Code's.
const DOT_FOLDERS: [&str; 3] = [".agent", ".agents", ".claude"];

/// Who put a place's files there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// They came with the checkout, so anyone may have.
    Project,
    /// The user wrote them, or named them on the command line.
    User,
}

/// One folder that may have `skills/`, `commands/`, `agents/` and hooks in it.
#[derive(Clone, Debug)]
pub struct Place {
    /// The folder, as an absolute path. It need not exist, unless it is a plugin.
    pub root: PathBuf,
    /// Whose it is.
    pub owner: Owner,
    /// Set if the folder is a plugin.
    pub plugin: Option<Plugin>,
}

/// What a plugin says of itself.
#[derive(Clone, Debug)]
pub struct Plugin {
    /// From the manifest, or else the folder's name.
    pub name: String,
    /// From the manifest.
    pub version: Option<String>,
    /// `.claude-plugin/plugin.json`, which is optional.
    pub manifest: Option<Document>,
    /// `${CLAUDE_PLUGIN_DATA}`: a folder for it to keep things in. It may not exist yet.
    pub data: PathBuf,
}

/// Every place, in the order in which they win: the project's, the user's, the plugins.
#[derive(Clone, Debug)]
pub struct Places {
    project: PathBuf,
    home: PathBuf,
    places: Vec<Place>,
    pub(crate) loads: Vec<Part>,
}

impl Places {
    /// The places of a program that `loads` these parts.
    pub fn find(
        project: &Path,
        home: &Home,
        plugin_dirs: &[PathBuf],
        loads: &[Part],
    ) -> Result<Self> {
        let mut users = vec![disk::real_path(home)?];
        users.extend(home.other_hosts(&DOT_FOLDERS[1..]));
        let (project, home) = (disk::real_path(project)?, users[0].clone());
        let plain = |root, owner| Place { root, owner, plugin: None };
        let mut places = DOT_FOLDERS.map(|name| plain(project.join(name), Owner::Project)).to_vec();
        // Run in the home folder, the user's folders are the project's too.
        places.retain(|place| !users.contains(&place.root));
        places.extend(users.into_iter().map(|root| plain(root, Owner::User)));

        let named = plugin_dirs.iter().map(|folder| (folder, Owner::User));
        let own = project.join(".claude-plugin/plugin.json").exists();
        for (folder, owner) in named.chain(own.then_some((&project, Owner::Project))) {
            let place = Place::of_plugin(folder, owner, &home)?;
            if !places.iter().any(|seen| seen.root == place.root && seen.plugin.is_some()) {
                places.push(place);
            }
        }
        Ok(Self { project, home, places, loads: loads.to_vec() })
    }

    /// The workspace.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The user's own folder, where consent is kept.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Each place, the strongest first.
    pub fn iter(&self) -> impl Iterator<Item = &Place> {
        self.places.iter()
    }

    /// What `${NAME}` stands for in the files of `place`.
    pub fn variables(&self, place: &Place) -> Vec<(&'static str, PathBuf)> {
        let mut variables = vec![("CLAUDE_PROJECT_DIR", self.project.clone())];
        if let Some(plugin) = &place.plugin {
            variables.push(("CLAUDE_PLUGIN_ROOT", place.root.clone()));
            variables.push(("CLAUDE_PLUGIN_DATA", plugin.data.clone()));
        }
        variables
    }

    /// A path for a message: short, if it is in the project.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.project) {
            Ok(inside) if inside == "" => ".".into(),
            Ok(inside) => inside.display().to_string().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => path.display().to_string(),
        }
    }
}

#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: Option<String>,
}

impl Place {
    fn of_plugin(folder: &Path, owner: Owner, home: &Path) -> Result<Self> {
        let root = disk::real_path(folder).with_context(|| folder.display().to_string())?;
        ensure!(root.is_dir(), "{} is not a plugin: there is no such folder", folder.display());
        let manifest =
            Document::read_if_present(&folder.join(".claude-plugin").join("plugin.json"))?;
        let Manifest { name, version } = match &manifest {
            Some(manifest) => manifest.get()?,
            None => Manifest {
                name: root.file_name().unwrap_or_default().display().to_string(),
                version: None,
            },
        };
        ensure!(!name.trim().is_empty(), "{}: the plugin's `name` is empty", folder.display());
        // Its servers are given the same folder. Under a `home` of its own, it moves along.
        let data = Variables::new(&root).in_plugin(&root).get("CLAUDE_PLUGIN_DATA");
        let data = PathBuf::from(data.context("there is no home folder; set AGENT_HOME")?);
        let data = home.join("plugin-data").join(data.file_name().unwrap_or_default());
        Ok(Self { root, owner, plugin: Some(Plugin { name, version, manifest, data }) })
    }
}
