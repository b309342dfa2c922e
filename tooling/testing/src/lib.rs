//! What the chapters' tests share. Everything here panics on failure, as a test should.
//!
//! - `program.rs` runs a chapter's binary as a user would.
//! - `processes.rs` watches and signals processes.

mod processes;
mod program;

pub use processes::eventually;
#[cfg(unix)]
pub use processes::{is_alive, signal};
pub use program::{Program, Ran};
