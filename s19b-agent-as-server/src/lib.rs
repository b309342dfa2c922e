//! **s19b: the other direction.** The agent is itself an MCP server, and another host uses it.
//!
//! ```text
//! AgentServer[messages_send, events_wait, ..]
//!   └ for each turn: Agent(Recorded(model), Recorded(Batch(Gate(policy, Router))))
//! ```
//!
//! Read `turn.rs` first. It runs s01's loop, unchanged, on the agent that `main.rs` builds.
//!
//! - `server.rs`: what makes a program an MCP server.
//! - `tools.rs`: the tools that it offers.
//! - `turn.rs`: a message starts a turn, which goes on after the call has returned.
//! - `agent.rs`: what the agent for a turn is made of.
//! - `recorded.rs`: a model and a toolbox that write down what they return.
//! - `approvals.rs`: the gate's question, put to a caller who is not at a terminal.
//! - `store/`: one journal of events, and the conversations that it adds up to.
//! - `view.rs`: the JSON that a caller is shown.
//! - `commands.rs`: `serve agent`.
//!
//! The hard edges are `list.rs` and `recursion.rs`. `local.rs` is for the elective `full-agent`.

mod agent;
mod approvals;
pub mod commands;
mod list;
mod local;
mod recorded;
mod recursion;
mod server;
mod store;
mod tools;
mod turn;
mod view;

pub use agent::{Build, Parts, Turn};
pub use local::{Listed, LocalConversation, LocalStore};
pub use recorded::Recorded;
pub use store::beside::RESTRICTIONS;
