//! **The full agent.** Every mechanism of the course, round the loop of s01.
//!
//! Read `main.rs` first: it is the diagram. This library is what it is built from.
//!
//! - `parts.rs`: reads the user's files, and makes the pool, the policy and the host.
//! - `flags.rs`: the flags of every chapter and every elective.
//! - `saved.rs`: a conversation that outlives the process, in s19b's journal.
//! - `native/`: `list_files`, `search_files`, and a `read_file` that takes images.
//! - `server_commands.rs`: s19a's slash commands.
//!
//! `session.rs`, `cli/`, `eval/`, the demo and the payoff belong to the binary.

mod flags;
mod native;
mod parts;
mod saved;
mod server_commands;

pub use flags::Flags;
pub use parts::Parts;
pub use saved::{Resume, Saved};
pub use server_commands::ServerCommands;
