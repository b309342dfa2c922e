//! A hard edge: what a conversation has outside the journal, when its user is at the keyboard.
//!
//! A name is a stranger's, so only its hash is ever part of a path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use disk::Lock;
use sha2::{Digest, Sha256};

/// The folder that has one folder for each conversation.
pub(crate) const KEPT: &str = "kept";

/// A file of this name, in a conversation's folder, says that a server must not carry it on.
pub const RESTRICTIONS: &str = "restrictions.json";

/// Whatever is put in this folder is deleted with the conversation.
pub(crate) fn folder_of(conversations: &Path, name: &str) -> PathBuf {
    conversations.join(KEPT).join(hash(name))
}

pub(super) fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(_) if !folder.exists() => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", folder.display())),
    }
}

/// A chat keeps its history in memory, so nobody else may add to its conversation, or delete it.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: Lock,
}

impl Claim {
    /// The caller holds the journal's lock.
    pub(crate) fn take(conversations: &Path, name: &str) -> Result<Self> {
        let path = Self::path(conversations, name);
        Ok(Self { _lock: Lock::try_take(&path)?.with_context(|| taken(name))?, path })
    }

    pub(crate) fn require_none(conversations: &Path, name: &str) -> Result<()> {
        let path = Self::path(conversations, name);
        ensure!(!path.exists() || Self::take(conversations, name).is_ok(), taken(name));
        Ok(())
    }

    fn path(conversations: &Path, name: &str) -> PathBuf {
        conversations.join(format!("open-{}.lock", hash(name)))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Elsewhere a lock cannot tell a removed file from its successor.
        if cfg!(unix) {
            fs::remove_file(&self.path).ok();
        }
    }
}

pub(crate) fn taken(name: &str) -> String {
    format!("{name} is in a turn in another process, or open in a chat there; end that one first")
}

fn hash(name: &str) -> String {
    Sha256::digest(name)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
