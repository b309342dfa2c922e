//! **Tool search.** Every tool costs every request, so send only those that the model has looked for.
//!
//! ```text
//! Agent(Shortlist(model), Batch(Gate(policy, Search(Router[native tools, MCP tools]))))
//! ```
//!
//! Read `search.rs` first, then `shortlist.rs`.
//!
//! - `search.rs`: one more tool, `find_tools`.
//! - `shortlist.rs`: which tools a request declares. The history says, so nothing is stored.
//! - `rank.rs`: which tools fit a query.
//! - `words.rs`, `synonyms.txt`: when two words count as the same.
//! - `flags.rs`: when to search.
//!
//! The hard edges are `denied.rs` and `blurb.rs`.

mod blurb;
mod denied;
mod flags;
mod rank;
mod search;
mod shortlist;
mod words;

pub use flags::{Flags, When};
pub use rank::rank;
pub use search::Search;
pub use shortlist::AtFirst;
