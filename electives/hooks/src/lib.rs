//! **Hooks.** Other people's code at fixed moments, and never past the gate.
//!
//! ```text
//! Agent(model, Batch(Hooks(Gate(policy, Router[native tools, MCP tools]))))
//! ```
//!
//! Read `call.rs` first.
//!
//! - `call.rs`: hooks before and after a call.
//! - `turn.rs`: hooks before and after a turn.
//! - `runner.rs`: runs the hooks of one moment.
//! - `answer.rs`: what an exit status means, and what several answers come to.
//! - `failure.rs`: what stands in for a hook that has failed.
//! - `screen.rs`: the hooks that a search, or a failed command, would otherwise get past.
//! - `load.rs`: whose hooks may run.
//!
//! The files are read by `plugin_files::hooks`. The JSON, and the care that a child process needs,
//! are in `protocol/`, which you can skip.

mod answer;
mod call;
mod failure;
mod load;
mod protocol;
mod runner;
mod screen;
mod turn;

pub use call::Hooks;
pub use load::Flags;
pub use runner::Runner;
