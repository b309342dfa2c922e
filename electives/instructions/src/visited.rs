//! The folders that a conversation has been to. A folder's instructions apply from then on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use models::Message;

/// Every request names every path so far. The disk is asked about each only once, or a long chat
/// would slow down with each file that it reads.
#[derive(Clone, Default)]
pub(crate) struct Visited(Arc<Mutex<HashMap<String, Option<PathBuf>>>>);

impl Visited {
    /// The folder of each `path` that a call has been to with success, oldest first.
    pub(crate) fn folders(&self, workspace: &Path, history: &[Message]) -> Vec<PathBuf> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut folders, mut seen) = (Vec::<PathBuf>::new(), HashSet::new());
        for pair in history.windows(2) {
            let [Message::Assistant(reply), Message::Results(results)] = pair else { continue };
            let worked = reply.calls.iter().zip(results).filter(|(_, it)| !it.output.is_error());
            for path in worked.filter_map(|(call, _)| call.arguments.get("path")?.as_str()) {
                let folder = match known.get(path) {
                    Some(folder) => folder,
                    None => &*known.entry(path.into()).or_insert(folder_of(&workspace.join(path))),
                };
                if let Some(folder) = folder
                    && !seen.contains(folder.as_os_str())
                {
                    seen.insert(folder.as_os_str().to_owned());
                    folders.push(folder.clone());
                }
            }
        }
        folders
    }
}

fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = disk::real_path(path).ok()?;
    if path.is_file() { path.parent().map(Into::into) } else { Some(path) }
}
