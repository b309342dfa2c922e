//! Runs the commands that a page prints, as a reader would: in order, from the top of the course.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::TempDir;

use super::options::Options;
use crate::{exec, tree};

const TIMEOUT: Duration = Duration::from_secs(180);

/// What a command in an `sh` block must do.
#[derive(Clone, Copy)]
pub(super) enum Expect {
    Exit(i32),
    /// It needs a key, a terminal or a learner's workspace, so it is only given `--help`.
    FlagsParse,
}

/// Builds each binary once, however many commands name it.
pub(super) struct Binaries {
    root: PathBuf,
    built: HashMap<Vec<String>, Option<PathBuf>>,
}

impl Binaries {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), built: HashMap::new() }
    }

    fn get(&mut self, flags: &[String]) -> Result<PathBuf> {
        let built = self.built.entry(flags.to_vec()).or_insert_with(|| {
            let mut cargo = process::cargo();
            cargo.args(["build", "--message-format=json-render-diagnostics"]).args(flags);
            cargo.current_dir(&self.root).env("CARGO_TERM_QUIET", "true").stderr(Stdio::inherit());
            let output = cargo.output().ok().filter(|output| output.status.success())?;
            String::from_utf8_lossy(&output.stdout).lines().rev().find_map(|line| {
                let message: serde_json::Value = serde_json::from_str(line).ok()?;
                message["executable"].as_str().map(PathBuf::from)
            })
        });
        built.clone().with_context(|| format!("`cargo build {}` made no binary", flags.join(" ")))
    }
}

/// One page's commands share a copy of the course and an `AGENT_HOME`, and leave nothing behind.
pub(super) struct Session<'a> {
    binaries: &'a mut Binaries,
    scratch: Option<TempDir>,
}

impl<'a> Session<'a> {
    pub(super) fn new(binaries: &'a mut Binaries) -> Self {
        Self { binaries, scratch: None }
    }

    /// The answer to a `run:` directive: the command, then its output.
    pub(super) fn transcript(&mut self, directive: &str) -> Result<String> {
        let (line, options) = Options::split(directive)?;
        let output = self.run(&words(line)?, &options.stdin, options.exit)?;
        Ok(format!("$ {line}\n{}", options.cut(&output, "...")?))
    }

    /// Tries those commands of an `sh` block that are the course's own.
    pub(super) fn try_out(&mut self, block: &str, expect: Expect) -> Result<()> {
        for line in block.replace("\\\n", " ").lines() {
            let line = line.trim_start_matches([' ', '>', '$']);
            if !line.contains("cargo run") && !line.contains("cargo course") {
                continue;
            }
            let mut words = words(line)?;
            // There is no shell, so only the first command of a pipeline is tried.
            let is_operator = |word: &String| {
                ["|", "&&", ";", "<", ">", ">>"].contains(&word.as_str()) || word.starts_with("2>")
            };
            words.truncate(words.iter().position(is_operator).unwrap_or(words.len()));
            let command: Vec<&str> =
                words.iter().map(String::as_str).skip_while(|word| is_assignment(word)).collect();
            match (&command[..], expect) {
                // The book cannot wait for a check of itself.
                (["cargo", "course", "book", ..], _)
                | (["cargo", "run" | "course", ..], Expect::FlagsParse) => {
                    self.ask_for_help(words)?
                }
                (["cargo", "run" | "course", ..], Expect::Exit(code)) => {
                    let advice = "If it cannot run here, put `<!-- not run: WHY -->` above it.";
                    self.run(&words, "", code).map_err(|error| anyhow!("{error:#}{advice}"))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Arguments are read from left to right, so a wrong one is refused before `--help` is seen.
    fn ask_for_help(&mut self, words: Vec<String>) -> Result<()> {
        let (mut command, arguments) = self.command(&words)?;
        // An example has no `--help`. That it builds is all that can be known.
        if words.iter().any(|word| word == "--example") {
            return Ok(());
        }
        command.args(arguments.iter().take_while(|word| *word != "--")).arg("--help");
        let finished = exec::run(command, "", TIMEOUT)?;
        ensure!(
            finished.code() == Some(0),
            "`{}` is refused:\n{}",
            words.join(" "),
            finished.output
        );
        Ok(())
    }

    pub(super) fn run(&mut self, words: &[String], stdin: &str, exit: i32) -> Result<String> {
        let (mut command, arguments) = self.command(words)?;
        command.args(arguments);
        let finished = exec::run(command, stdin, TIMEOUT)?;
        let scratch = self.scratch()?;
        let output = finished.output.replace("\r\n", "\n");
        let output = output.replace(&*scratch.join("loop-to-mcp").to_string_lossy(), "<course>");
        let output = output.replace(&*scratch.join("home").to_string_lossy(), "<AGENT_HOME>");
        let output = output.replace(&*scratch.to_string_lossy(), "<course>/..");
        let line = words.join(" ");
        match finished.code() {
            Some(code) if code == exit => Ok(output),
            Some(code) => bail!("`{line}` exited with {code}, not {exit}:\n{output}"),
            None => bail!("`{line}` was killed, or took over {} s:\n{output}", TIMEOUT.as_secs()),
        }
    }

    /// The program that `words` would start, and its arguments.
    fn command<'w>(&mut self, words: &'w [String]) -> Result<(Command, &'w [String])> {
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| is_assignment(word)).count());
        let (program, arguments) = match words {
            [cargo, verb, rest @ ..] if cargo == "cargo" && verb == "course" => {
                (std::env::current_exe()?, rest)
            }
            [cargo, verb, rest @ ..] if cargo == "cargo" && verb == "run" => {
                let (flags, arguments) = split_cargo_flags(rest);
                (self.binaries.get(flags)?, arguments)
            }
            [program, rest @ ..] => (program.into(), rest),
            [] => bail!("there is no command"),
        };
        let scratch = self.scratch()?;
        let mut command = exec::plain_command(program);
        command.current_dir(scratch.join("loop-to-mcp")).env("AGENT_HOME", scratch.join("home"));
        command.envs(assignments.iter().filter_map(|word| word.split_once('=')));
        Ok((command, arguments))
    }

    fn scratch(&mut self) -> Result<PathBuf> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            empty => {
                let scratch = tempfile::tempdir()?;
                let copy = scratch.path().join("loop-to-mcp");
                tree::copy(&self.binaries.root, &copy)?;
                // A manifest in the book may name a binary as target/debug/NAME.
                #[cfg(unix)]
                std::os::unix::fs::symlink(self.binaries.root.join("target"), copy.join("target"))?;
                empty.insert(scratch)
            }
        };
        Ok(if cfg!(unix) { scratch.path().canonicalize()? } else { scratch.path().to_owned() })
    }
}

fn words(line: &str) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| anyhow!("a quote is not closed in `{line}`"))
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

/// Parts what follows `cargo run` into cargo's flags and the program's arguments.
fn split_cargo_flags(words: &[String]) -> (&[String], &[String]) {
    let mut at = 0;
    while let Some(word) = words.get(at).filter(|word| word.starts_with('-')) {
        match word.as_str() {
            "--" => return (&words[..at], &words[at + 1..]),
            "-p" | "--package" | "--bin" | "--example" | "--features" => at += 2,
            _ => at += 1,
        }
    }
    words.split_at(at.min(words.len()))
}
