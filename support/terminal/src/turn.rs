//! A turn: the time in which Ctrl-C stops the work, and not the program.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::{agent, lock::lock, stop::TURNS, transcript::transcript};

/// While a turn lives, Ctrl-C cancels its token. A second Ctrl-C stops the program.
#[must_use = "the turn ends when this is dropped"]
pub struct Turn {
    stop: Arc<CancellationToken>,
}

impl Turn {
    /// Starts a turn.
    pub fn begin() -> Self {
        let stop = Arc::new(CancellationToken::new());
        lock(&TURNS).push(Arc::clone(&stop));
        Self { stop }
    }

    /// Cancelled when the user presses Ctrl-C.
    pub fn stop(&self) -> &CancellationToken {
        &self.stop
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        lock(&TURNS).retain(|stop| !Arc::ptr_eq(stop, &self.stop));
        transcript().stop_waiting();
    }
}

/// Whether this process is in a [`Turn`], or has an agent at work in [`as_agent`](crate::as_agent).
pub fn turn_is_under_way() -> bool {
    !lock(&TURNS).is_empty() || agent::any_at_work()
}
