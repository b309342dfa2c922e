//! One shape for messages and tools, and one adapter for each vendor's wire format.
//!
//! Read `message.rs` and `model.rs` first: they are all that an agent knows about a model. Then
//! read two of the files in `adapters/` side by side.
//!
//! ```text
//! Request -> outgoing -> adapter.encode -> transport: http, or a scripted vendor
//!                                               |
//! Reply   <-   ids    <- adapter.decode  <-  stream
//! ```
//!
//! - `client.rs` is that diagram as code; `vendor.rs` names the formats.
//! - Reaching a real model: `live.rs`, `keys.rs`, `endpoint.rs`, `http.rs`, `stream.rs`.
//! - When that goes wrong: `retry.rs`, `failure.rs`, `rejection.rs`.
//! - Keeping every request acceptable: `outgoing.rs`, `repair.rs`, `ids.rs`, `seal.rs`,
//!   `image.rs`, `name.rs`, `schema/`.
//! - `scripted/` stands in for the vendors' servers, below the adapters.

mod adapters;
mod client;
mod endpoint;
mod failure;
mod http;
mod ids;
mod image;
mod json;
mod keys;
mod live;
mod message;
mod model;
mod name;
mod numbers;
mod outgoing;
mod rejection;
mod repair;
mod retry;
mod schema;
mod scripted;
mod seal;
mod stream;
mod vendor;

pub use keys::KEY_VARIABLES;
pub use live::{choices, live, live_with};
pub use message::{Content, Message, Output, Reply, Status, ToolCall, ToolResult, ToolSpec};
pub use model::{Listener, Model, Progress, Request, silent};
pub use name::is_portable_name;
pub use numbers::{inexact_numbers, parse_exact};
pub use repair::repair;
pub use schema::portable_schema;
pub use scripted::{Script, ScriptedVendor, scripted};
pub use vendor::Vendor;
