//! **Layer 3: connection state.** Is it up, and what if it is not?
//!
//! s19's client lasts as long as one connection. A `Link` outlasts many: it has a state, and a
//! task of its own that acts on that state. So one server's trouble never holds up another.
//!
//! - `machine.rs`: the five states. Read this first.
//! - `link.rs`: one server's state, and its connection if it has one.
//! - `supervisor.rs`: the task that starts, watches, stops and restarts it.
//! - `request.rs`: one request, which is never replayed.
//! - `tool_list.rs`: the tools, remembered while the server is down.
//!
//! The edges, which you may skip:
//!
//! - `activity.rs` and `busy.rs`: clocks that stand still during progress or a question.
//! - `memory.rs`: noticing that a restarted server has forgotten what it knew.
//! - `notices.rs`: a subscription that ends while its server is still there.
//!
//! `H`, throughout, is whatever answers the server's own requests. That is layer 4's business.

mod activity;
mod busy;
mod link;
mod machine;
mod memory;
mod notices;
mod request;
mod supervisor;
mod tool_list;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::machine::{Event, State};
pub(crate) use self::request::{Failure, request};
pub(crate) use self::{activity::Activity, memory::Memory};
pub(crate) use self::{link::Link, supervisor::Supervisor, tool_list::ToolList};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
