//! Our host forgives a server a great deal, and other hosts do not. So this reads its stdout raw.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use insta::assert_snapshot;
use serde_json::{Value, json};
use terminal::Scratch;

/// The first answer also waits for the program to start.
const FIRST_ANSWER: Duration = Duration::from_secs(15);
const LATER_ANSWER: Duration = Duration::from_secs(5);
const MOMENT: Duration = Duration::from_secs(2);

/// The learner's server, which is ended when this is dropped.
struct Server {
    process: Child,
    lines: mpsc::Receiver<io::Result<String>>,
}

impl Server {
    fn start(launch: &config::Stdio) -> Result<(Self, ChildStdin)> {
        let mut command = Command::new(process::find_program(&launch.command, &launch.cwd, None)?);
        command.args(&launch.args).envs(&launch.env).current_dir(&launch.cwd);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (stdin, stdout) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let (send, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| send.send(line)));
        Ok((Self { process, lines }, stdin))
    }

    fn line_within(&self, patience: Duration) -> Result<Option<String>> {
        match self.lines.recv_timeout(patience) {
            Ok(line) => Ok(Some(line?)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the server has stopped"),
        }
    }

    /// Silence may be a slow start, or an answer that is stuck in a buffer. A second copy tells
    /// which: its stdin is closed, so it ends, and that empties its buffer.
    fn first_line(&self, launch: &config::Stdio, message: &Value) -> Result<String> {
        let deadline = Instant::now() + FIRST_ANSWER;
        if let Some(line) = self.line_within(MOMENT)? {
            return Ok(line);
        }
        let (copy, mut stdin) = Self::start(launch)?;
        _ = writeln!(stdin, "{message}");
        drop(stdin);
        while Instant::now() < deadline {
            if copy.lines.try_recv().is_ok() {
                let late = self.line_within(MOMENT)?;
                return late.context("the answer comes out only when the server ends");
            }
            if let Some(line) = self.line_within(MOMENT / 20)? {
                return Ok(line);
            }
        }
        bail!("no answer")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn converse(text: &mut String) -> Result<()> {
    let project = Scratch::with_files(&[])?;
    let launch = crate::plugin::launch(&project)?;
    let (server, mut stdin) = Server::start(&launch)?;

    let me = json!({"name": "checkpoint", "version": "1"});
    let messages = [
        (
            Some(1),
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": me}),
        ),
        (None, "notifications/initialized", json!({})),
        (Some(2), "tools/call", json!({"name": "reverse", "arguments": {"text": "a b"}})),
        (Some(3), "no/such/method", json!({})),
        (Some(4), "tools/list", json!({})),
    ];
    messages.into_iter().try_for_each(|(id, method, params)| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let Some(id) = id else {
            *text += &format!("-> {method}, with no id\n");
            return Ok(writeln!(stdin, "{message}")?);
        };
        message["id"] = id.into();
        *text += &format!("-> {method}, id {id}\n");
        writeln!(stdin, "{message}").context("the server has stopped")?;
        loop {
            let line = match id {
                1 => server.first_line(&launch, &message)?,
                _ => server.line_within(LATER_ANSWER)?.context("no answer")?,
            };
            let reply: Value = serde_json::from_str(&line).unwrap_or_default();
            ensure!(
                reply["jsonrpc"] == "2.0",
                "stdout is for messages, and logs go to stderr: {line}"
            );
            // A server may send notifications of its own.
            if reply.get("method").is_none() {
                let kind = if reply.get("error").is_some() { "an error" } else { "a result" };
                *text += &format!("<- {kind}, id {}\n", reply["id"]);
                return Ok(());
            }
        }
    })
}

#[test]
fn it_answers_every_request_and_says_nothing_else() {
    let mut text = String::new();
    if let Err(error) = converse(&mut text) {
        text += &format!("error: {error:#}");
    }
    assert_snapshot!(text);
}
