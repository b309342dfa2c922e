//! The native tools: the host's own, compiled in. One file each.

mod bash;
mod edit_file;
mod line_endings;
mod probes;
mod read_file;
mod unseen;
mod write_file;

pub use bash::Bash;
pub use edit_file::EditFile;
pub use probes::native_probes;
pub use read_file::ReadFile;
use s01_loop::Workspace;
pub use write_file::WriteFile;

use crate::Pool;

/// The largest file that is held in memory to be changed.
const EDIT_LIMIT: u64 = 32 * 1024 * 1024;

/// A pool of the four native tools.
pub fn native_tools(workspace: &Workspace) -> Pool {
    Pool::default()
        .with(ReadFile(workspace.clone()))
        .and_then(|pool| pool.with(WriteFile(workspace.clone())))
        .and_then(|pool| pool.with(EditFile(workspace.clone())))
        .and_then(|pool| pool.with(Bash(workspace.clone())))
        .expect("the native tools have distinct, legal names")
}
