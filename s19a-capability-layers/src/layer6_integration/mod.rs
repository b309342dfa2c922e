//! **Layer 6: integration.** How does all that reach the loop?
//!
//! Through s19's `Client` trait, and no other way. The router cannot tell a `Server` from s19's
//! plain client, so the pool, the gate, the standard result and the loop are all as they were.
//!
//! - `server.rs`: five layers, put together as one `Client`.
//! - `host.rs`: all the servers together, and reloading them.

mod host;
mod server;

pub use self::host::{Host, Reloaded};
pub use self::server::Server;
