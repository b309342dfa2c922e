//! Whole runs of the release build of `s19-mcp`.

use std::process::Stdio;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::usage::{self, Usage};
use crate::{builds, echo, figures::median, others};

pub(crate) const ROUNDS: usize = 7;

/// The binary, and a folder for the files that it is given.
pub(crate) struct Host(String, TempDir);

impl Host {
    pub(crate) fn new(package: &str) -> Result<Self> {
        let built = builds::cargo(&["build", "--release", "-p", package], None)?;
        let exe = built.into_iter().find_map(|artifact| artifact.executable);
        Ok(Self(exe.ok_or_else(|| anyhow::anyhow!("cargo built no binary"))?, TempDir::new()?))
    }

    pub(crate) fn binary(&self) -> &str {
        &self.0
    }

    pub(crate) fn file(&self, name: &str, content: &Value) -> Result<String> {
        let path = self.1.path().join(name);
        std::fs::write(&path, content.to_string())?;
        Ok(path.display().to_string())
    }

    /// Its command line, with `count` echo servers called `s0`, `s1` and so on.
    pub(crate) fn line(
        &self,
        args: &[&str],
        count: usize,
        options: &[&str],
    ) -> Result<Vec<String>> {
        let echo = echo::command(options)?;
        let entry = |number| (format!("s{number}"), json!({"command": echo[0], "args": echo[1..]}));
        let servers: Map<_, _> = (0..count).map(entry).collect();
        let config = self.file(&format!("{count}.json"), &json!({"mcpServers": servers}))?;
        let flags = ["--mcp-config", &config, "--allow", "mcp__s0"];
        Ok([&[&*self.0], args, &flags].concat().into_iter().map(Into::into).collect())
    }
}

/// Runs the commands turn and turn about, and gives each one's medians and its last output.
pub(crate) fn compare(commands: &[Vec<String>]) -> Result<Vec<Usage>> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push(
            commands
                .iter()
                .map(|command| usage::of(command, Stdio::null()))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    let medians = |index: usize| Usage {
        seconds: median(rounds.iter().map(|round| round[index].seconds)),
        cpu_seconds: median(rounds.iter().map(|round| round[index].cpu_seconds)),
        megabytes: median(rounds.iter().map(|round| round[index].megabytes)),
        stdout: rounds[ROUNDS - 1][index].stdout.clone(),
    };
    Ok((0..commands.len()).map(medians).collect())
}

pub(crate) fn slow_servers() -> Result<()> {
    let host = Host::new("s19-mcp")?;
    println!("\nStarting servers that each take 1 s: medians of {ROUNDS}");
    let line = |count| host.line(&["tools"], count, &["--delay-secs", "1"]);
    let runs = compare(&[line(1)?, line(10)?])?;
    ensure!(runs[1].stdout.matches("mcp__").count() == 10, "not every server started");
    let (one, ten) = (runs[0].seconds, runs[1].seconds);
    println!("  one {one:.2} s, ten {ten:.2} s: {:.2}×", ten / one);
    Ok(())
}

pub(crate) fn one_call() -> Result<()> {
    let host = Host::new("s19-mcp")?;
    println!("\nStart, connect, list, one call, exit: medians of {ROUNDS}");
    let ours = host.line(&["call", "mcp__s0__echo", r#"{"text": "hello"}"#], 1, &[])?;
    let (names, commands): (Vec<_>, Vec<_>) =
        [("s19-mcp", ours)].into_iter().chain(others::clients(1)?).unzip();
    let runs = compare(&commands)?;
    for (name, run) in names.iter().zip(&runs) {
        let (time, memory) = (runs[0].seconds / run.seconds, runs[0].megabytes / run.megabytes);
        let (millis, megabytes) = (run.seconds * 1e3, run.megabytes);
        println!(
            "  {name:22}{millis:6.0} ms {megabytes:6.1} MB   ours is {time:.3}× and {memory:.3}×"
        );
    }
    Ok(())
}

pub(crate) fn many_turns() -> Result<()> {
    const TURNS: [usize; 3] = [50, 250, 500];
    let host = Host::new("s19-mcp")?;
    println!(
        "\nOne task of many turns, each echoing 1,000 bytes, scripted model: medians of {ROUNDS}"
    );
    let mut commands = Vec::new();
    for turns in TURNS {
        let call =
            json!({"calls": [{"name": "mcp__s0__echo", "arguments": {"text": "x".repeat(1000)}}]});
        let script =
            json!({"turns": ([vec![call; turns], vec![json!({"say": "{{last}}"})]].concat())});
        let model = format!("script:{}", host.file(&format!("turns-{turns}.json"), &script)?);
        commands.push(host.line(
            &["ask", "Go.", "--model", &model, "--max-turns", "1000"],
            1,
            &[],
        )?);
    }
    for (turns, run) in TURNS.iter().zip(compare(&commands)?) {
        ensure!(run.stdout.trim() == "x".repeat(1000), "the last echo was wrong");
        let each = run.seconds * 1e3 / *turns as f64;
        println!("  {turns:3} turns {:6.1} MB {each:6.2} ms a turn", run.megabytes);
    }
    Ok(())
}
