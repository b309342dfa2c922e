//! Runs a program with a deadline, in bounded memory, and leaves nothing of it behind.

use std::ffi::OsStr;
use std::io::{PipeReader, Read, Seek, Write};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio_util::sync::CancellationToken;

/// Output past this is read and dropped.
const KEEP_BYTES: u64 = 8 << 20;

/// Settings that would make a run differ from what a learner with no key sees.
const HIDDEN_VARIABLES: [&str; 9] = [
    "AGENT_",
    "ANTHROPIC_",
    "OPENAI_",
    "GEMINI_",
    "GOOGLE_",
    "INSTA_",
    "CLICOLOR",
    "COLUMNS",
    "RUST_BACKTRACE",
];

static INTERRUPT: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);

pub(crate) struct Finished {
    /// Stdout and stderr, in the order written.
    pub(crate) output: String,
    /// `None` if a signal or the deadline ended it.
    pub(crate) code: Option<i32>,
    pub(crate) timed_out: bool,
}

/// A command that sees no model key, and prints no colour.
pub(crate) fn plain_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if HIDDEN_VARIABLES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.env("NO_COLOR", "1");
    command
}

pub(crate) fn run(mut command: Command, stdin: &str, timeout: Duration) -> Result<Finished> {
    unless_interrupted()?;
    let program = command.get_program().to_string_lossy().into_owned();
    let mut input = tempfile::tempfile()?;
    input.write_all(stdin.as_bytes())?;
    input.rewind()?;
    let (reader, writer) = std::io::pipe()?;
    command.stdin(input).stdout(writer.try_clone()?).stderr(writer);
    let output = Output::collect(reader);

    let status = runtime()?.block_on(async {
        let mut process = process::Process::spawn(command.into(), process::Role::Command)
            .with_context(|| format!("cannot start {program}"))?;
        let ended =
            INTERRUPT.run_until_cancelled(tokio::time::timeout(timeout, process.wait())).await;
        anyhow::Ok(ended.context("interrupted")?.ok().transpose()?)
    })?;
    Ok(Finished {
        output: output.finish(),
        code: status.and_then(|status| status.code()),
        timed_out: status.is_none(),
    })
}

/// What a program prints, gathered on a thread.
struct Output(Receiver<Vec<u8>>);

impl Output {
    fn collect(pipe: PipeReader) -> Self {
        let (send, receive) = channel();
        std::thread::spawn(move || {
            let (mut kept, mut buffer) = (pipe.take(KEEP_BYTES), [0; 8192]);
            while let Ok(count @ 1..) = kept.read(&mut buffer) {
                _ = send.send(buffer[..count].to_vec());
            }
            _ = std::io::copy(&mut kept.into_inner(), &mut std::io::sink());
        });
        Self(receive)
    }

    /// A process that got away may hold the pipe open, so this does not wait long for its end.
    fn finish(self) -> String {
        let deadline = Instant::now() + Duration::from_secs(2);
        let next = || self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        String::from_utf8_lossy(&std::iter::from_fn(next).flatten().collect::<Vec<u8>>())
            .into_owned()
    }
}

/// Programs run in their own process group, which Ctrl-C does not reach. So we catch it, and end them.
pub(crate) fn watch_for_interrupt() {
    std::thread::spawn(|| {
        if runtime().is_ok_and(|runtime| runtime.block_on(signal()).is_ok()) {
            INTERRUPT.cancel();
            // The main thread unwinds and cleans up, unless it is blocked on something else.
            std::thread::sleep(Duration::from_secs(1));
            std::process::exit(130);
        }
    });
}

pub(crate) fn unless_interrupted() -> Result<()> {
    ensure!(!INTERRUPT.is_cancelled(), "interrupted");
    Ok(())
}

#[cfg(unix)]
async fn signal() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut hang_up) =
        (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    tokio::select! {
        pressed = tokio::signal::ctrl_c() => pressed,
        _ = terminate.recv() => Ok(()),
        _ = hang_up.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn signal() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
