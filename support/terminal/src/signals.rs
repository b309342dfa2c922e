//! Signals are heard on a thread of their own, since the program's may be stuck in a write.

use std::{io, thread};

use tokio_util::sync::{CancellationToken, DropGuard};

use crate::stop::{ctrl_c, stop_the_program};

/// Acts on signals from now on, until the guard is dropped.
pub(crate) fn listen() -> io::Result<DropGuard> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { Signals::listen() })?;
    let done = CancellationToken::new();
    let guard = done.clone().drop_guard();
    thread::Builder::new()
        .spawn(move || runtime.block_on(done.run_until_cancelled(signals.obey())))?;
    Ok(guard)
}

#[cfg(unix)]
struct Signals {
    ctrl_c: tokio::signal::unix::Signal,
    terminate: tokio::signal::unix::Signal,
    closed: tokio::signal::unix::Signal,
    quit: tokio::signal::unix::Signal,
}

#[cfg(windows)]
struct Signals {
    ctrl_c: tokio::signal::windows::CtrlC,
    terminate: tokio::signal::windows::CtrlBreak,
    closed: tokio::signal::windows::CtrlClose,
}

impl Signals {
    #[cfg(unix)]
    fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            ctrl_c: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            closed: signal(SignalKind::hangup())?,
            quit: signal(SignalKind::quit())?,
        })
    }

    #[cfg(windows)]
    fn listen() -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        Ok(Self { ctrl_c: ctrl_c()?, terminate: ctrl_break()?, closed: ctrl_close()? })
    }

    async fn obey(&mut self) {
        loop {
            #[cfg(unix)]
            let quit = self.quit.recv();
            #[cfg(windows)]
            let quit = std::future::pending::<Option<()>>();
            tokio::select! {
                Some(()) = quit => stop_the_program(),
                Some(()) = self.ctrl_c.recv() => ctrl_c(),
                Some(()) = self.terminate.recv() => stop_the_program(),
                Some(()) = self.closed.recv() => stop_the_program(),
                else => return,
            }
        }
    }
}
