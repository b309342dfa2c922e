//! **Subagents.** A loop can be a tool. A side job gets a fresh history, and only its answer returns.
//!
//! ```text
//! tools = Gate(policy, Router[native tools, run_agent, MCP tools])
//!
//! Agent(model, Batch(tools))
//!   run_agent -> Agent(Briefed(model), Batch(Narrowed(tools)))
//! ```
//!
//! Read `run_agent.rs` first, then `narrowed.rs`.
//!
//! - `run_agent.rs`: the tool, which runs s01's loop again.
//! - `narrowed.rs`: the parent's tools, less those that the child's definition takes away.
//! - `briefed.rs`: the child's own system prompt.
//! - `family.rs`: who is calling, how deep they are, and how many there may be.
//! - `setup.rs`: the definitions, the flag, and what the host must do with them.
//!
//! Finding `agents/*.md` and reading them is the job of the `plugin-files` crate.

mod briefed;
mod family;
mod narrowed;
mod run_agent;
mod setup;

pub use family::current;
pub use setup::{Flags, Subagents};
