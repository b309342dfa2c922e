//! Stdin, and all who read it.
//!
//! `stdin.rs` is its one owner. The chat prompt (`chat.rs`), questions (`question.rs`) and
//! `--model you` take turns to borrow it. `ahead.rs` keeps what was typed before its time.

mod ahead;
mod chat;
mod question;
mod stdin;

pub use chat::Input;
pub use question::{can_ask, choose, read_line};
pub(crate) use stdin::{Line, Stdin};
