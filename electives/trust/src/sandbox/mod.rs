//! Asking the operating system to confine a program, and all that it starts.
//!
//! This is plumbing. What is allowed is decided in `../confine.rs`.
//!
//! | File             | Its job                                                      |
//! |------------------|--------------------------------------------------------------|
//! | `walls.rs`       | What a program may do                                        |
//! | `linux/mod.rs`   | Putting the walls up, between `fork` and `exec`              |
//! | `linux/files.rs` | Landlock: which files                                        |
//! | `linux/calls.rs` | seccomp: which sockets, and the calls that would go round it |
//! | `credentials.rs` | Where programs usually keep keys                             |
//! | `tripwire.rs`    | Noticing a change that the walls cannot prevent              |

mod credentials;
#[cfg(target_os = "linux")]
mod linux;
mod tripwire;
mod walls;

use std::process::Command;

use anyhow::Result;

pub(crate) use self::{credentials::credentials, tripwire::Tripwire, walls::Walls};

/// Makes `command` start inside these walls, or not at all.
pub(crate) fn confine(walls: &Walls, command: &mut Command) -> Result<()> {
    #[cfg(target_os = "linux")]
    return linux::confine(walls, command);
    #[cfg(not(target_os = "linux"))]
    {
        let Walls { read, write, network } = walls;
        let _ = (read, write, network, command);
        check()
    }
}

/// Fails, and says why, if this system cannot enforce walls.
pub fn check() -> Result<()> {
    #[cfg(target_os = "linux")]
    return linux::check();
    #[cfg(not(target_os = "linux"))]
    anyhow::bail!("it needs Linux 6.2 or later, with Landlock switched on")
}
