//! **s01: the loop.** Ask the model, run the tools it asks for, append the results, repeat.
//!
//! ```text
//! Agent(model, read_file)
//! ```
//!
//! Read `agent.rs` first. Every later chapter runs the function in it, unchanged.
//!
//! - `agent.rs`: the loop, and the `Toolbox` that it needs.
//! - `read_file.rs`: the one tool.
//! - `workspace.rs`: which files a tool may touch.
//! - `conversation.rs`: the history, and one prompt after another.
//! - `shown.rs`: a toolbox that shows its results.
//! - `commands.rs`: `ask` and `chat`.
//! - `payoff.rs`: drives every (model, tool) pair.
//! - `transcript.rs`: a history as text.

mod agent;
pub mod commands;
mod conversation;
pub mod payoff;
mod read_file;
mod shown;
mod transcript;
mod workspace;

pub use agent::{Agent, Toolbox};
pub use conversation::Conversation;
pub use read_file::{OUTPUT_LIMIT, ReadFile, read_file, read_file_as};
pub use shown::Shown;
pub use transcript::transcript;
pub use workspace::Workspace;
