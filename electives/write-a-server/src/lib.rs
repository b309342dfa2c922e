//! **Write a server.** The N side of M + N: one server, for every host and every model.
//!
//! ```text
//! any host ── MCP ──> Notes[add_note, read_note, search_notes]
//! check    =  Batch(Gate(policy, Router[Checkup(server)]))
//! ```
//!
//! Read in this order:
//!
//! - `notes/tools.rs`: two tools, on `rmcp`'s macros.
//! - `notes/search.rs`: a structured result, progress and cancellation.
//! - `notes/folder.rs`: the work itself, which trusts nothing that a model wrote.
//! - `notes/mod.rs`: the greeting, a resource and a prompt.
//! - `check.rs`: the author's view of any server. What it looks for is in `checkup/`.
//!
//! `notes/` is also the library of the project that the book's page builds from `cargo new`. The
//! rest of that project is in `../page`.

mod check;
pub mod checkup;
#[expect(missing_docs, reason = "`#[prompt]` writes a public function")]
mod notes;

pub use check::Check;
pub use notes::Notes;
