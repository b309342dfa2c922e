//! Asking the operating system to confine a program, and all that it starts.
//!
//! This is plumbing. What is allowed is decided in the `trust` elective, whose tests try it out.
//!
//! | File             | Its job                                                      |
//! |------------------|--------------------------------------------------------------|
//! | `linux/mod.rs`   | Putting the walls up, between `fork` and `exec`              |
//! | `linux/files.rs` | Landlock: which files                                        |
//! | `linux/calls.rs` | seccomp: which sockets, and the calls that would go round it |
//! | `credentials.rs` | Where programs usually keep keys                             |
//! | `tripwire.rs`    | Noticing a change that the walls cannot prevent              |

mod credentials;
#[cfg(target_os = "linux")]
mod linux;
mod tripwire;

use std::{path::PathBuf, process::Command};

use anyhow::Result;
pub use credentials::credentials;
pub use tripwire::Tripwire;

/// All that a confined program may do. A folder stands for everything under it.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    /// What it may read and run. It may list the names in any folder.
    pub read: Vec<PathBuf>,
    /// What it may also change.
    pub write: Vec<PathBuf>,
    /// Whether it may open IP sockets. It may never open a Unix socket.
    pub network: bool,
}

impl Walls {
    /// Makes `command` start inside these walls, or not at all.
    pub fn confine(&self, command: &mut Command) -> Result<()> {
        #[cfg(target_os = "linux")]
        return linux::confine(self, command);
        #[cfg(not(target_os = "linux"))]
        {
            let _ = command;
            check()
        }
    }
}

/// Fails, and says why, if this system cannot enforce walls.
pub fn check() -> Result<()> {
    #[cfg(target_os = "linux")]
    return linux::check();
    #[cfg(not(target_os = "linux"))]
    anyhow::bail!("it needs Linux 6.2 or later, with Landlock switched on")
}
