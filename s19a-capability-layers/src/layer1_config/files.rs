//! Where each scope's entries are written down. Reading them starts nothing.

use std::path::{Path, PathBuf};

use anyhow::Result;
use config::{Consent, Document, ServerEntry};
use s19_mcp::{Plugin, load_config};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Entry, Scope};
use crate::{Setup, layer5_auth::Settings};

/// The format of the two files that are kept in the user's folder.
pub(super) const VERSION: u64 = 1;

/// The one file of a scope that has just one.
pub(crate) fn own_file(setup: &Setup, scope: Scope) -> Option<PathBuf> {
    let project = setup.workspace.root();
    match scope {
        // Outside the project, so that it can hold a key and never be committed.
        Scope::Local => Some(setup.home.join("projects").join(label(project)).join("mcp.json")),
        Scope::Project => Some(project.join(".mcp.json")),
        Scope::User => Some(setup.home.join("mcp.json")),
        Scope::CommandLine | Scope::Plugin => None,
    }
}

/// Every entry in every scope, those that will lose included, in the order of `Scope`.
pub(crate) fn read_all(setup: &Setup) -> Result<Vec<Entry>> {
    let (project, variables) = (setup.workspace.root(), setup.variables());
    let consent = Consent::open(&setup.home)?;
    let mut entries = Vec::new();
    let mut add = |scope, found: bool, configs: Vec<ServerEntry>| {
        for config in configs {
            config.secrets.iter().for_each(|secret| terminal::keep_secret(secret));
            let trusted = !found || consent.has(&config.file, &config.name, &config.terms());
            let oauth = Settings::of(&config, &variables).map_err(|why| why.to_string());
            entries.push(Entry { config, scope, trusted, found, oauth });
        }
    };

    for file in &setup.mcp_configs {
        add(Scope::CommandLine, false, not_empty(file, load_config(file, &variables)?));
    }
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        let Some(file) = own_file(setup, scope) else { continue };
        let Some(document) = Document::read_if_present(&file)? else { continue };
        if scope == Scope::Project {
            add(scope, true, document.servers(&variables.in_plugin(project))?);
        } else {
            check_version(&document)?;
            add(scope, false, document.servers(&variables)?);
        }
    }
    for folder in &setup.plugin_dirs {
        let plugin = Plugin::load(folder, &variables).map_err(terminal::usage)?;
        add(Scope::Plugin, false, not_empty(folder, plugin.servers));
    }
    if project.join(".claude-plugin").join("plugin.json").exists() {
        let mut servers = Plugin::load(project, &variables).map_err(terminal::usage)?.servers;
        servers.retain(|server| server.file != project.join(".mcp.json"));
        add(Scope::Plugin, true, servers);
    }
    Ok(entries)
}

pub(super) fn check_version(document: &Document) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u64>,
    }
    if let Some(found) = document.get::<Versioned>()?.version.filter(|found| *found > VERSION) {
        let why = format!("format {found} is newer than this program knows; update the program");
        return Err(document.error(&["version"], why).into());
    }
    Ok(())
}

fn not_empty(path: &Path, servers: Vec<ServerEntry>) -> Vec<ServerEntry> {
    if servers.is_empty() {
        terminal::warn(format!("{} has no servers; they go under \"mcpServers\"", path.display()));
    }
    servers
}

/// The folder's name, for people, and a hash of its path, since names repeat.
fn label(project: &Path) -> String {
    let hash = Sha256::digest(project.as_os_str().as_encoded_bytes());
    let hash: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", disk::head(&project.file_name().unwrap_or_default().to_string_lossy(), 64))
}
