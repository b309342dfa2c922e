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
//! - `load.rs`: whose hooks may run.
//!
//! The files are read by `plugin_files::hooks`. The JSON, and the care that a child process needs,
//! are in `protocol/`, which you can skip.

mod answer;
mod call;
mod load;
mod protocol;
mod runner;
mod turn;

pub use call::Hooks;
pub use load::Flags;
pub use runner::Runner;
