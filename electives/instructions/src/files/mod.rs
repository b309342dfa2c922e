//! Finds and reads `AGENTS.md`, `CLAUDE.md` and what they import, as other hosts do.
//!
//! - `places.rs`: which files there are, and in what order.
//! - `markdown.rs`: a file's comments and its `@` imports.
//! - `read.rs`: following the imports, within limits, and past the host's [`Guard`].

mod markdown;
mod places;
mod read;

pub use places::Places;
pub use read::{File, Guard, Wanted, read};
