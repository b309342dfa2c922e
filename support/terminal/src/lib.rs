//! Everything between a chapter and the person who runs it.
//!
//! It works like the `log` crate. A process has one screen, which [`run`] switches on. Code
//! anywhere may [`report`] what happened, and needs no handle to do so. In a library's tests
//! nothing calls [`run`], and reports go nowhere.
//!
//! Read `run.rs` first, then `event.rs`.
//!
//! | File | Its job |
//! |---|---|
//! | `flags.rs` | the flags that every chapter takes |
//! | `run.rs`, `interrupt.rs` | a program's life: runtime, Ctrl-C, exit status |
//! | `event.rs`, `watch.rs` | what the host reports, and what a model is seen to do |
//! | `transcript.rs`, `gutter.rs` | how those look on screen |
//! | `screen.rs`, `spinner.rs` | the one place that writes to stdout and stderr |
//! | `print.rs`, `story.rs`, `grid.rs` | a command's own output, a demo, a payoff |
//! | `scratch.rs` | a folder for a demo to work in |
//! | `input/` | the one owner of stdin: the chat prompt, and questions |
//! | `you.rs`, `typed.rs` | `--model you` |
//! | `text/` | making outside text harmless, masking secrets, wrapping, laying out JSON |
//! | `trace/` | `--trace`: the recorder and the page |

mod event;
mod flags;
mod grid;
mod gutter;
mod input;
mod interrupt;
mod print;
mod run;
mod scratch;
mod screen;
mod server_log;
mod spinner;
mod story;
mod text;
mod trace;
mod transcript;
mod typed;
mod watch;
mod you;

pub use event::{Event, Quiet, note, quietly, report, wants_frames, warn};
pub use flags::Flags;
pub use grid::{Cell, Grid};
pub use input::{Input, can_ask, choose, read_line};
pub use interrupt::{Interrupted, Turn};
pub use print::{print, print_answer, print_json};
pub use run::{run, usage};
pub use scratch::Scratch;
pub use spinner::{Spinner, waiting};
pub use story::Story;
pub use text::json::pretty_json;
pub use text::secrets::{keep_secret, mask};
pub use watch::scripted;

/// Locks even after a panic. An unsolved exercise panics, and its trace must still be written.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
