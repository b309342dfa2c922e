//! A learner's workspace, and the commands used in it.
//!
//! - `setup` makes one, and `head_start` spares it a build. `workspace` reads and changes it, and
//!   `progress` is its one saved file.
//! - `commands` and `watch` are what the learner types. `show` is what they read.
//! - `left_out` explains code that a check does not take, and `planted` a run that meets a bug.
//! - `given` tells the answers that came solved. `template/` has the files that a workspace gains.

mod commands;
mod given;
mod head_start;
mod left_out;
mod planted;
mod progress;
mod setup;
mod show;
mod watch;
mod workspace;

pub(crate) use commands::{check, hint, reset, skip, solution, status, task};
pub(crate) use given::came_solved;
pub(crate) use progress::FILE as PROGRESS;
pub(crate) use setup::{InitFlags, init, make_workspace, prepare, welcome};
pub(crate) use watch::watch;
pub(crate) use workspace::{State, Workspace, is_workspace};
