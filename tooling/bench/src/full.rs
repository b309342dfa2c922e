//! What all the electives together cost. `full-agent` is built and run as a program, so that this
//! crate depends on no elective.

use std::process::Stdio;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::calls::{self, CALLS, ROUNDS};
use crate::figures::{median, ratio};
use crate::runs::{self, Host};
use crate::usage;

pub(crate) async fn against_s19() -> Result<()> {
    let host = Host::new("full-agent")?;

    println!("\nfull-agent, no hook set: medians of {ROUNDS} interleaved rounds of {CALLS} calls");
    let line = host.line(&["rate", "mcp__s0__echo", &CALLS.to_string()], 1, &[])?;
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds
            .push([calls::ours(1).await?, usage::of(&line, Stdio::null())?.stdout.trim().parse()?]);
    }
    let [s19, full] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));
    let share = ratio(rounds.iter().map(|&[s19, full]| [full, s19]));
    println!("  s19 {s19:.0} a second, full-agent {full:.0}: {share}");

    println!("\nfull-agent call read_file, servers that take 1 s: medians of {}", runs::ROUNDS);
    let path = json!({"path": host.file("a.json", &json!("pelican"))?}).to_string();
    let call = ["call", "read_file", &path, "--allow", "Read"];
    let line = |count| host.line(&call, count, &["--delay-secs", "1"]);
    let runs = runs::compare(&[line(0)?, line(8)?])?;
    ensure!(runs.iter().all(|run| run.stdout.contains("pelican")), "the file was not read");
    let [none, eight] = [0, 1].map(|which| runs[which].seconds * 1e3);
    println!("  none {none:.1} ms, eight {eight:.1} ms: {:.2}×", eight / none);
    Ok(())
}
