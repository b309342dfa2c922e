//! What a sandbox is asked for.

use std::{collections::BTreeMap, path::PathBuf};

/// All that a confined program may do. A folder stands for everything under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    /// What it may read and run. It may list the names in any folder.
    pub(crate) read: Vec<PathBuf>,
    /// What it may also change.
    pub(crate) write: Vec<PathBuf>,
    pub(crate) network: Network,
}

/// Where IP sockets lead. A program may never open a Unix socket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Network {
    #[default]
    None,
    /// To a loopback of its own, which has only what it starts there.
    Loopback,
    All,
}

/// The inner wall: the places that are not simply read-only. A deeper one overrides those above it.
pub(crate) type Mounts = BTreeMap<PathBuf, Mount>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mount {
    /// It can be changed, but not moved or removed.
    Open,
    ReadOnly,
    Hidden,
}
