//! What real servers make necessary. Skip this folder on a first reading.
//!
//! | File | The trouble |
//! |---|---|
//! | `stdio.rs` | A child inherits secrets, prints logs among its messages, and dies. |
//! | `eras.rs` | There are two ways to say hello, and some servers take the wrong one badly. |
//! | `wire.rs` | A server can talk without pause. |
//! | `mend.rs` | One malformed item would fail a whole list, or a whole result. |
//! | `pages.rs` | A list comes in pages, which may never end. |
//! | `content.rs` | MCP has more kinds of content than models take. |
//! | `clashes.rs` | Names collide, and get too long. |
//! | `crowding.rs` | Vendors limit how many tools a request may have. |
//! | `consent.rs` | A config file in a cloned repository can name any command. |

pub(crate) mod clashes;
pub(crate) mod consent;
pub(crate) mod content;
pub(crate) mod crowding;
pub(crate) mod eras;
mod mend;
pub(crate) mod pages;
pub(crate) mod stdio;
pub(crate) mod wire;
