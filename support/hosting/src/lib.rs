//! What a full MCP host needs, and s19a does not teach line by line.
//!
//! | Layer | File | Its job |
//! |--:|---|---|
//! | 1 | `own_files.rs` | The config files that are kept in the user's folder |
//! | 3 | `activity.rs` | When a request is late, and when a server is idle |
//! | 3 | `busy.rs` | The counter that those clocks are made of |
//! | 3 | `cause.rs` | Why a request failed, also one that ends as an `Output` |
//! | 3 | `memory.rs` | Noticing that a server has started afresh |
//! | 3 | `notices.rs` | Keeping a subscription open |
//! | 4 | `form.rs` | Asking for a form's fields, one by one |
//! | 4 | `field.rs` | Reading what the user types into one |
//! | 4 | `pages.rs` | Lists of resources and prompts, which come in pages |
//! | 4 | `browser.rs` | Opening a web page |
//! | 5 | `callback.rs` | The browser's way back from a login |
//! | 5 | `signing.rs` | Taking up a stored login, and where a token may travel |
//! | 5 | `tokens.rs` | Where tokens are kept |

mod activity;
mod browser;
mod busy;
mod callback;
mod cause;
mod field;
mod form;
mod memory;
mod notices;
mod own_files;
mod pages;
mod signing;
mod tokens;

pub use activity::Activity;
pub use browser::open_in_browser;
pub use callback::Callback;
pub use cause::{Cause, with_cause};
pub use form::fill_in;
pub use memory::Memory;
pub use notices::{keep_subscribed, unsubscribe};
pub use own_files::{CONFIG_VERSION, check_version, project_folder};
pub use pages::every_page;
pub use signing::{ensure_private, first_scope_beyond, resume_login};
pub use tokens::{Login, Tokens};
