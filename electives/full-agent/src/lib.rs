//! **The full agent.** Every mechanism of the course, round the loop of s01.
//!
//! Read `main.rs` first: it is the diagram. This library is what it is built from.
//!
//! - `parts.rs`: reads the user's files, and makes the pool, the policy and the host.
//! - `flags.rs`: the flags of every chapter and every elective.
//! - `saved.rs`: a conversation that outlives the process, in s19b's journal.
//! - `native/`: `list_files`, `search_files`, and a `read_file` that takes images.
//!
//! `session.rs`, `plugins.rs`, `cli/`, `eval/`, the demo and the payoff belong to the binary.

mod flags;
mod native;
mod parts;
mod saved;

pub use flags::Flags;
pub use parts::Parts;
pub use saved::{Resume, Saved};
