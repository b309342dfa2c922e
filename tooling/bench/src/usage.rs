//! The time and peak memory of one command.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) seconds: f64,
    /// In the program and in the kernel, with its children.
    pub(crate) cpu_seconds: f64,
    /// Of the largest process, whether that is the command or a child of it.
    pub(crate) megabytes: f64,
    pub(crate) stdout: String,
}

/// The system keeps one peak for all of a process's children, so each command gets a new parent.
pub(crate) fn of(command: &[String], input: Stdio) -> Result<Usage> {
    let home = tempfile::tempdir()?;
    let mut parent = Command::new(std::env::current_exe()?);
    parent.args(["usage", "--"]).args(command).current_dir(&home).env("AGENT_HOME", home.path());
    let output = parent.stdin(input).output()?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub(crate) fn report(command: &[String]) -> Result<()> {
    let (program, args) = command.split_first().context("no command")?;
    let start = Instant::now();
    let output = Command::new(program)
        .args(args)
        .stdin(Stdio::inherit())
        .stderr(Stdio::inherit())
        .output()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "it ended with {}", output.status);
    let (cpu_seconds, megabytes) = cpu_and_peak()?;
    let usage =
        Usage { seconds, cpu_seconds, megabytes, stdout: String::from_utf8(output.stdout)? };
    println!("{}", serde_json::to_string(&usage)?);
    Ok(())
}

#[cfg(unix)]
fn cpu_and_peak() -> Result<(f64, f64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let micros = (used.user_time() + used.system_time()).num_microseconds();
    Ok((micros as f64 / 1e6, used.max_rss() as f64 * unit / 1e6))
}

#[cfg(not(unix))]
fn cpu_and_peak() -> Result<(f64, f64)> {
    anyhow::bail!("CPU and peak memory are measured only on Linux and macOS")
}
