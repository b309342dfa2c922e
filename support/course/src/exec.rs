//! Runs a program with a deadline.

use std::io::{Read, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

pub(crate) struct Finished {
    pub(crate) output: String,
    pub(crate) code: Option<i32>,
}

pub(crate) fn run(mut command: Command, stdin: &str, timeout: Duration) -> Result<Finished> {
    let mut input = tempfile::tempfile()?;
    input.write_all(stdin.as_bytes())?;
    input.rewind()?;
    let mut log = tempfile::tempfile()?;
    command.stdin(input).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child =
        command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let started = Instant::now();
    let code = loop {
        if let Some(status) = child.try_wait()? {
            break status.code();
        }
        if started.elapsed() > timeout {
            child.kill()?;
            child.wait()?;
            break None;
        }
        std::thread::sleep(Duration::from_millis(20));
    };
    let mut output = Vec::new();
    log.rewind()?;
    log.take(1 << 20).read_to_end(&mut output)?;
    Ok(Finished { output: String::from_utf8_lossy(&output).into_owned(), code })
}
