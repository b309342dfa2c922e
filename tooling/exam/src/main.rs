//! The exam: eight stages, and two more for those who name them, that test any program from the
//! outside. `docs/exam.md` has the tasks.
//!
//! This is a crate of its own so that `cargo course` need not wait for `models` to build.
//!
//! - `stages.rs`: what each stage asks. Read it first.
//! - `trial.rs`: one run of the program, and what must hold of every run.
//! - `deadlock.rs`: why a program that ran out of time was waiting. `ways_out.rs`: stage 10's paths.
//! - `program.rs`: starts the program.
//! - `vendor.rs`: the scripted model, on loopback. `history.rs` reads what it was sent.
//! - `server.rs`: the MCP servers. `words.rs`: what a program cannot guess.

mod deadlock;
mod history;
mod program;
mod server;
mod stages;
mod trial;
mod vendor;
mod ways_out;
mod words;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use serde::Serialize;

use program::Program;
use stages::{STAGES, USUAL_STAGES};
use trial::Fault;

/// Started by `cargo course exam`, which has the help.
#[derive(Parser)]
struct Cli {
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=10))]
    stage: Option<u8>,
    #[arg(long)]
    json: bool,
    /// Be the MCP server that this file describes
    #[arg(long, exclusive = true)]
    serve: Option<PathBuf>,
    #[arg(last = true, required_unless_present = "serve")]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Row {
    stage: u8,
    name: &'static str,
    passed: bool,
    reason: Option<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    let passed = match &cli.serve {
        Some(file) => server::serve(file).map(|()| true),
        // The program is in a process group of its own. Dropping the exam is what ends it.
        None => tokio::select! {
            passed = examine(&cli) => passed,
            Ok(()) = interrupted() => return ExitCode::from(130),
        },
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

#[cfg(unix)]
async fn interrupted() -> std::io::Result<()> {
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
async fn interrupted() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}

async fn examine(cli: &Cli) -> Result<bool> {
    let program = Program::find(&cli.command)?;
    let mut rows: Vec<Row> = Vec::new();
    let mut stuck_at = None;
    for (number, stage) in (1..).zip(&STAGES) {
        if cli.stage.map_or(number > USUAL_STAGES, |chosen| chosen != number) {
            continue;
        }
        let reason = match stuck_at {
            Some(at) => {
                Some(format!("Not tried, since it would wait for a server as in stage {at}."))
            }
            None => match (stage.run)(&program).await {
                Ok(()) => None,
                Err(error) => {
                    // Any other error is the exam's own, and says nothing of the program.
                    let fault = error.downcast::<Fault>()?;
                    stuck_at = fault.waits_for_a_server.then_some(number);
                    Some(format!("{fault}\nRead: {}", stage.read))
                }
            },
        };
        let row = Row { stage: number, name: stage.name, passed: reason.is_none(), reason };
        if !cli.json {
            show(&row, rows.iter().all(|earlier| earlier.passed));
        }
        rows.push(row);
    }
    let passed = rows.iter().filter(|row| row.passed).count();
    match cli.json {
        true => say(&serde_json::to_string_pretty(&rows)?),
        false => say(&format!("\n{passed} of {} passed.", rows.len())),
    }
    if !cli.json && cli.stage.is_none() && passed == rows.len() {
        say(
            "Real servers and real models are less polite. For those, take --stage 9 and --stage 10.",
        );
    }
    Ok(passed == rows.len())
}

/// Later failures are often echoes of the first, so only that one is told in full.
fn show(row: &Row, in_full: bool) {
    say(&format!(
        "{}. {:14} {}",
        row.stage,
        row.name,
        if row.passed { "passed" } else { "FAILED" }
    ));
    match &row.reason {
        Some(reason) if in_full => say(&format!("\n{}\n", trial::indented(reason))),
        Some(reason) => say(&trial::indented(reason.lines().next().unwrap_or_default())),
        None => {}
    }
}

/// With no escape codes from the program's own output. A closed pipe is not an error.
fn say(text: &str) {
    let harmless = text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    _ = writeln!(std::io::stdout(), "{harmless}");
}
