//! What a sandbox is asked for.

use std::path::PathBuf;

/// All that a confined program may do. A folder stands for everything under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    /// What it may read and run. It may list the names in any folder.
    pub(crate) read: Vec<PathBuf>,
    /// What it may also change.
    pub(crate) write: Vec<PathBuf>,
    /// Whether it may open IP sockets. It may never open a Unix socket.
    pub(crate) network: bool,
}
