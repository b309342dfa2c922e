//! JSON-RPC with a server that may misbehave. Each file deals with one kind of trouble.
//!
//! | File | The trouble |
//! |---|---|
//! | `stdio.rs` | A child inherits secrets, prints logs among its messages, and dies. |
//! | `pipe.rs` | It stops reading, fills its stderr, or leaves a grandchild on its stdout. |
//! | `lines.rs` | A line never ends. |
//! | `salvage.rs` | A line is not clean JSON. |
//! | `typed.rs` | It is JSON, but not a valid message. |
//! | `watch.rs` | On any transport, a server can talk without pause. |
//! | `mend.rs` | One malformed item would fail a whole list, or a whole result. |
//! | `deadline.rs` | It hangs while it starts. |
//! | `cursors.rs` | A list comes in pages, which may never end. |
//! | `pages.rs` | A tool list is too long, or holds tools that are not for a model. |
//! | `serve.rs` | When the server is ours, it is the host that sends broken text. |

mod cursors;
mod deadline;
mod lines;
mod mend;
mod pages;
mod pipe;
mod salvage;
mod serve;
mod stdio;
mod typed;
mod watch;

pub use cursors::Cursors;
pub use deadline::Deadline;
pub use pages::{Listing, Pages};
pub use serve::serve_stdio;
pub use stdio::Child;
pub use watch::{Changed, Wire};
