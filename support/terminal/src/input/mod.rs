//! Stdin, and all who read it.
//!
//! `stdin.rs` is its one owner. The chat prompt (`chat.rs`), questions (`question.rs`) and
//! `--model you` take turns to borrow it. `device.rs` talks to the terminal itself.

mod chat;
mod device;
mod question;
mod stdin;

pub use chat::Input;
pub(crate) use device::{restore_terminal, terminal_is_dumb, terminal_size};
pub use question::{can_ask, choose, read_line};
pub(crate) use stdin::{Line, Stdin};
