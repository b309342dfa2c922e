//! A learner's workspace, and the commands used in it.
//!
//! - `setup` makes one. `workspace` reads and changes it, and `progress` is its one saved file.
//! - `commands` and `watch` are what the learner types. `show` is what they read.

mod commands;
mod progress;
mod setup;
mod show;
mod watch;
mod workspace;

pub(crate) use commands::{check, hint, reset, skip, solution, status};
pub(crate) use setup::{InitFlags, init, make_workspace, prepare, welcome};
pub(crate) use watch::watch;
pub(crate) use workspace::{State, Workspace, is_workspace};
