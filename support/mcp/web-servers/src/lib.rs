//! Real servers for a host to practise on. Each listens on loopback only, on a port that the
//! system picks, and stops when it is dropped. None is meant for production.
//!
//! Read `site.rs` first.
//!
//! | File            | Job                                                                  |
//! |-----------------|----------------------------------------------------------------------|
//! | `site.rs`       | Puts any MCP server at a URL; stops it and starts it again           |
//! | `streamable.rs` | The Streamable HTTP transport                                        |
//! | `sse.rs`        | The older HTTP+SSE transport                                         |
//! | `era.rs`        | Keeps a server to one protocol era                                   |
//! | `showcase/`     | One server with everything: resources, prompts, questions, progress  |
//! | `oauth/`        | An authorization server, and the guard that asks for its tokens      |
//! | `http.rs`       | The listener under all of them                                       |

mod era;
mod http;
mod oauth;
mod showcase;
mod site;
mod sse;
mod streamable;

pub use era::Era;
pub use oauth::Authority;
pub use showcase::Showcase;
pub use site::{Running, Site};
