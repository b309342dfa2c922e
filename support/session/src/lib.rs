//! s01's `ask` and `chat`, with room for s19a and the electives.
//!
//! - `extra.rs`: what may be added: slash commands, and work before and after a turn.
//! - `session.rs`: one conversation, with its extras.

mod extra;
mod session;

pub use extra::{Command, Extra, Now, Start};
pub use session::Session;
