//! `.course/progress.json`. It says what to show next, and what came solved. It earns no pass.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::tree;

pub(crate) const FILE: &str = ".course/progress.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    version: u64,
    pub(super) exercises: BTreeMap<String, Record>,
    /// What `init` and `solution --apply` solved. Release 0.1.0 kept no such list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) came_solved: Option<BTreeSet<String>>,
    /// The chapter that the learner last worked in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) chapter: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// The fingerprint of the answer that passed.
    pub(super) passed: Option<String>,
    pub(super) skipped: bool,
    pub(super) hints: usize,
}

impl Progress {
    pub(super) fn new(came_solved: Option<BTreeSet<String>>) -> Self {
        Self { version: VERSION, exercises: BTreeMap::new(), came_solved, chapter: None }
    }

    pub(super) fn load(root: &Path) -> Result<Self> {
        let path = root.join(FILE);
        if !path.exists() {
            return Ok(Self::new(None));
        }
        let damaged =
            || format!("{FILE} is damaged; delete it, and `cargo course check --all` rebuilds it");
        let value: serde_json::Value =
            serde_json::from_str(&tree::read(&path)?).with_context(damaged)?;
        let version = value["version"].as_u64().with_context(damaged)?;
        ensure!(
            version <= VERSION,
            "{FILE} has format {version}, and this course reads {VERSION}; use the newer course that wrote it"
        );
        serde_json::from_value(value).with_context(damaged)
    }

    pub(super) fn save(&self, root: &Path) -> Result<()> {
        tree::write(&root.join(FILE), &(serde_json::to_string_pretty(self)? + "\n"))
    }
}
