//! What real servers make necessary. Skip this folder on a first reading.
//!
//! | File | The trouble |
//! |---|---|
//! | `eras.rs` | There are two ways to say hello, and some servers take the wrong one badly. |
//! | `content.rs` | MCP has more kinds of content than models take. |
//! | `clashes.rs` | Names collide, and get too long. |
//! | `crowding.rs` | Vendors limit how many tools a request may have. |
//! | `consent.rs` | A config file in a cloned repository can name any command. |
//!
//! Servers that hang, crash, babble or flood are the job of the `wire` crate.

pub(crate) mod clashes;
pub(crate) mod consent;
pub(crate) mod content;
pub(crate) mod crowding;
pub(crate) mod eras;
