//! **s19: MCP.** Tools from other programs, on the very path that native tools take.
//!
//! ```text
//! Agent(model, Batch(Gate(policy, Router[native tools, MCP tools])))
//! ```
//!
//! The centre is `mcp_tool.rs`; `examples/by_hand.rs` shows the protocol bare. From end to end:
//!
//! - `plugin.rs`: a manifest *discovers* servers.
//! - `client/mod.rs`: a client *connects* to one server, lists its tools and calls them.
//! - `registry.rs`: one client for each server.
//! - `names.rs`: `mcp__{server}__{tool}`.
//! - `mcp_tool.rs`: a server's tool becomes a `Tool`.
//! - `router.rs`: a tool is *called*, whoever owns it.
//! - `result.rs`: its result is standardised.
//! - `main.rs`: builds the diagram above.
//!
//! `cli.rs`, `flags.rs`, `commands.rs` and `roster.rs` serve the command line. `edges/` holds what
//! real servers make necessary, one thing to a file.

pub mod cli;
mod client;
pub mod commands;
mod edges;
mod flags;
mod mcp_tool;
mod names;
mod plugin;
mod registry;
mod result;
pub mod roster;
mod router;

pub use client::{MCPClient, Timeouts};
pub use edges::{consent::agreed_to, left_out::say_what_is_left_out, switched_off::offered};
pub use flags::{Flags, named_servers};
pub use mcp_tool::Client;
pub use names::prefixed;
pub use plugin::{Plugin, load_config, variables};
pub use registry::Registry;
pub use result::{Source, StandardResult, to_output};
pub use router::Router;
pub use wire::Listing;
