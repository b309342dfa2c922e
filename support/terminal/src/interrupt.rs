//! Ctrl-C stops the turn if there is one, and otherwise the program.

use std::{
    fmt, io,
    sync::{Arc, Mutex},
};

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{lock, transcript::transcript};

static TURNS: Mutex<Vec<Arc<CancellationToken>>> = Mutex::new(Vec::new());
static STOP_THE_PROGRAM: Notify = Notify::const_new();

/// The error of work that the user stopped. [`run`](crate::run) exits with 130 for it.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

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

/// Acts on Ctrl-C, whether it came as a signal or as a key in the line editor.
pub(crate) fn ctrl_c() {
    let turns = lock(&TURNS);
    if turns.iter().all(|stop| stop.is_cancelled()) {
        STOP_THE_PROGRAM.notify_one();
    }
    turns.iter().for_each(|stop| stop.cancel());
}

/// Ends when the current turn is stopped. Outside a turn it never does.
pub(crate) async fn turn_stopped() {
    let current = lock(&TURNS).last().cloned();
    match current {
        Some(stop) => stop.cancelled().await,
        None => std::future::pending().await,
    }
}

#[cfg(unix)]
pub(crate) struct Signals {
    ctrl_c: tokio::signal::unix::Signal,
    terminate: tokio::signal::unix::Signal,
    closed: tokio::signal::unix::Signal,
    quit: tokio::signal::unix::Signal,
}

#[cfg(windows)]
pub(crate) struct Signals {
    ctrl_c: tokio::signal::windows::CtrlC,
    terminate: tokio::signal::windows::CtrlBreak,
    closed: tokio::signal::windows::CtrlClose,
}

impl Signals {
    #[cfg(unix)]
    pub(crate) fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            ctrl_c: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            closed: signal(SignalKind::hangup())?,
            quit: signal(SignalKind::quit())?,
        })
    }

    #[cfg(windows)]
    pub(crate) fn listen() -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        Ok(Self { ctrl_c: ctrl_c()?, terminate: ctrl_break()?, closed: ctrl_close()? })
    }

    pub(crate) async fn told_to_stop(&mut self) {
        loop {
            #[cfg(unix)]
            let quit = self.quit.recv();
            #[cfg(windows)]
            let quit = std::future::pending::<Option<()>>();
            tokio::select! {
                Some(()) = quit => return,
                Some(()) = self.ctrl_c.recv() => ctrl_c(),
                Some(()) = self.terminate.recv() => return,
                Some(()) = self.closed.recv() => return,
                () = STOP_THE_PROGRAM.notified() => return,
            }
        }
    }
}
