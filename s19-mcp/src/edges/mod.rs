//! What real servers make necessary. Skip this folder on a first reading.
//!
//! | File | The trouble |
//! |---|---|
//! | `eras.rs` | There are two ways to say hello, and some servers take the wrong one badly. |
//! | `undeclared.rs` | A server has tools, and forgets to say so. |
//! | `content.rs` | MCP has more kinds of content than models take. |
//! | `structured.rs` | A result says the same thing twice. |
//! | `clashes.rs` | Names collide, and get too long. |
//! | `lineup.rs` | Vendors limit how many tools a request may have. |
//! | `switched_off.rs` | A config entry leaves only some tools on. |
//! | `left_out.rs` | A plugin has more than servers, or has none. |
//! | `consent.rs` | A config file in a cloned repository can name any command. |
//!
//! Servers that hang, crash, babble or flood are the job of the `wire` crate.

pub(crate) mod clashes;
pub(crate) mod consent;
pub(crate) mod content;
pub(crate) mod eras;
pub(crate) mod left_out;
pub(crate) mod lineup;
pub(crate) mod structured;
pub(crate) mod switched_off;
pub(crate) mod undeclared;
