//! `rmcp` as it is with its feature `macros`. A crate that wants `#[tool]` depends on this one,
//! under the name `rmcp`.
//!
//! Switching the feature on instead would build `rmcp` a second time, and s19 with it.

pub use rmcp::*;
pub use rmcp_macros::*;
