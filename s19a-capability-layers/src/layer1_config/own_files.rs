//! The config files that are kept in the user's folder. They are ours, so they have a version.

use std::path::{Path, PathBuf};

use anyhow::Result;
use config::{Document, Edit};
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// The format that this program writes.
const CONFIG_VERSION: u64 = 1;

/// Refuses a file that a newer program wrote.
pub(super) fn check_version(document: &Document) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u64>,
    }
    let version = document.get::<Versioned>()?.version;
    if let Some(found) = version.filter(|found| *found > CONFIG_VERSION) {
        let why = format!("format {found} is newer than this program knows; update the program");
        return Err(document.error(&["version"], why).into());
    }
    Ok(())
}

/// Marks a file that is being edited as of this format, unless it is of a newer one.
pub(crate) fn set_version(edit: &mut Edit) -> Result<()> {
    check_version(edit.original())?;
    edit.set(&["version"], CONFIG_VERSION)
}

/// Where `home` keeps what belongs to one project: under its name, for people, and a hash of its
/// path, since names repeat.
pub(super) fn project_folder(home: &Path, project: &Path) -> PathBuf {
    let hash = Sha256::digest(project.as_os_str().as_encoded_bytes());
    let hash: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    home.join("projects").join(format!("{}-{hash}", disk::head(&name, 64)))
}
