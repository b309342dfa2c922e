//! The files in a conversation's folder. Each is JSON with a format version, for its owner only.

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    contents: T,
}

/// Whatever else a file holds.
#[derive(Deserialize)]
struct Unread {}

pub(crate) fn save(path: &Path, contents: &impl Serialize) -> Result<()> {
    let failed = || format!("cannot write to {}", path.display());
    let json =
        serde_json::to_vec(&Versioned { version: VERSION, contents }).with_context(failed)?;
    disk::write_private(path, &json).with_context(failed)
}

/// `None` if there is no such file.
pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let failed = || format!("cannot read {}", path.display());
    let json = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.with_context(failed)?,
    };
    let Versioned { version, contents: Unread {} } =
        serde_json::from_slice(&json).with_context(failed)?;
    ensure!(
        version <= VERSION,
        "{} has format version {version}, newer than the {VERSION} that this program knows; \
         update the program",
        path.display()
    );
    Ok(Some(serde_json::from_slice(&json).with_context(failed)?))
}
