//! The two servers in an OAuth login. The authority issues tokens (`authority.rs` for its URLs,
//! `ledger.rs` for its rules), and the guard in front of an MCP server asks for them (`guard.rs`).

mod authority;
mod guard;
mod ledger;

pub use authority::Authority;
pub(crate) use guard::Guard;
