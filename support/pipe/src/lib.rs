//! JSON-RPC messages, one to a line, to and from a child process that may misbehave.
//!
//! - `pipe.rs`: the process and its three streams. Read this first.
//! - `lines.rs`: lines, in bounded memory.
//! - `salvage.rs`: making what we can of a line that is not clean JSON.

mod lines;
mod pipe;
mod salvage;

pub use pipe::Pipe;
pub use salvage::{Incoming, error_reply};
