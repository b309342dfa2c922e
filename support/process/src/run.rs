//! Running a command to its end.
//!
//! `Command::output` waits for the output pipe to close. After `server &` it never does, since the
//! background process holds it too. So we wait for the *command*, and read the pipe on the side.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::process::Command;
use tokio::time;

use crate::unattended::never_wait;
use crate::{Printed, Process, Role, before, platform};

/// In `build > >(tee log)`, `tee` is still writing for a moment after the shell has exited.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// What a command printed, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finished {
    /// stdout and stderr, in the order written. If too long: the start, a notice and the end.
    pub output: String,
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    /// Whether it ended by itself and left a program running, which was then stopped.
    pub left_running: bool,
}

impl Finished {
    /// `None` if a signal or the deadline ended it.
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }
}

/// Runs `command` with no editor or pager, keeping as much of its output as `room` holds.
///
/// Whatever it leaves running is ended too, and so is everything if this future is dropped.
pub async fn run(
    mut command: Command,
    input: Stdio,
    timeout: Duration,
    room: impl Into<Printed>,
) -> Result<Finished> {
    let printed = room.into();
    never_wait(&mut command);
    // Before it has its streams, since a sandbox may put another command in its place.
    before::prepare(Role::Command, &mut command).context("cannot start the command")?;
    // One pipe for both streams, so that an error appears next to the line that caused it.
    let (reader, writer) = std::io::pipe().context("cannot make a pipe for the output")?;
    command.stdin(input).stdout(writer.try_clone()?).stderr(writer);
    let mut pipe = platform::open_pipe(reader)?;
    let mut process = Process::start(command).context("cannot start the command")?;

    let mut capture = printed.capture.lock().await;
    let until_exit = async {
        tokio::select! {
            status = process.wait() => status,
            // A command may close its output and go on working.
            () = capture.read_all(&mut pipe) => process.wait().await,
        }
    };
    let status = time::timeout(timeout, until_exit).await.ok().transpose()?;
    let mut left_running = false;
    if status.is_some() {
        _ = time::timeout(LAST_WORDS, capture.read_all(&mut pipe)).await;
        left_running = process.outlasts(LAST_WORDS).await;
    }
    process.terminate().await;
    capture.push(&platform::drain_pipe(pipe).await);
    drop(capture);
    Ok(Finished { output: printed.take(), status, left_running })
}
