//! HTTP to an MCP server. `rmcp` keeps the sessions and the tokens; this crate sends the requests.
//!
//! | File | Its job |
//! |---|---|
//! | `client.rs` | What every request has: TLS, a `User-Agent`, and no redirect to another host. |
//! | `oauth.rs` | The requests of a login, whose URLs the server chooses. |
//! | `exchange.rs` | One request to the server, and what its status means. |
//! | `trouble.rs` | Errors, sorted by what the host should do about them. |

mod client;
mod exchange;
mod oauth;
mod trouble;

pub use client::{Headers, headers, is_loopback};
pub use exchange::{Exchange, Http, HttpError};
pub use oauth::oauth;
pub use trouble::Trouble;
