//! What the user has agreed to run.
//!
//! A project's config names commands, so opening a stranger's checkout must not start them. The
//! user is asked once, and the answer is kept with three properties:
//!
//! - It is outside the project, so a project cannot ship its own approval.
//! - It holds a hash of what was approved, so a changed command is asked about again.
//! - It is tied to the file's path, since `./server` is a different program in every folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::store::Store;

/// The user's answers, in `consent.json` in their home.
#[derive(Clone, Debug)]
pub struct Consent {
    store: Store<Approved>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Approved {
    /// From file, to subject, to fingerprint.
    files: BTreeMap<String, BTreeMap<String, String>>,
}

impl Consent {
    /// Opens the store in `home`. Fails if its file is damaged, or from a newer program.
    pub fn open(home: &Path) -> Result<Self> {
        let store = Store::new(home.join("consent.json"), 1);
        store.load()?;
        Ok(Self { store })
    }

    /// Whether the user agreed to exactly this `content` for `subject` (a server, say) in `file`.
    pub fn has(&self, file: &Path, subject: &str, content: &Value) -> bool {
        let file = identity(file);
        self.store.load().is_ok_and(|approved| {
            let stored = approved.files.get(&key(&file)).and_then(|subjects| subjects.get(subject));
            stored == Some(&fingerprint(&file, content))
        })
    }

    /// Records a yes. It replaces any earlier one for the same subject.
    pub fn give(&self, file: &Path, subject: &str, content: &Value) -> Result<()> {
        let file = identity(file);
        self.store.update(|approved| {
            let subjects = approved.files.entry(key(&file)).or_default();
            subjects.insert(subject.to_owned(), fingerprint(&file, content));
        })
    }

    /// Takes a yes back.
    pub fn revoke(&self, file: &Path, subject: &str) -> Result<()> {
        self.store.update(|approved| {
            if let Some(subjects) = approved.files.get_mut(&key(&identity(file))) {
                subjects.remove(subject);
            }
            approved.files.retain(|_, subjects| !subjects.is_empty());
        })
    }
}

/// Links are *not* resolved. If they were, a checkout could link to a trusted project's config,
/// and have its own `./server` started on that project's consent.
fn identity(file: &Path) -> PathBuf {
    std::path::absolute(file).unwrap_or_else(|_| file.to_owned()).components().collect()
}

fn key(file: &Path) -> String {
    file.to_string_lossy().into_owned()
}

/// SHA-256, in hex. Reformatting a file or reordering its keys does not change it.
pub(crate) fn fingerprint(file: &Path, content: &Value) -> String {
    let mut content = content.clone();
    content.sort_all_objects();
    let bytes = [file.as_os_str().as_encoded_bytes(), content.to_string().as_bytes()].join(&0);
    digest(&SHA256, &bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
