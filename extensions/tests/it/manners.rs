//! Our host forgives a server a great deal, and other hosts do not. So this reads its stdout raw.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{sync::mpsc, thread, time::Duration};

use anyhow::{Context, Result, ensure};
use insta::assert_snapshot;
use serde_json::{Value, json};
use terminal::Scratch;

/// The first answer also waits for the program to start.
const PATIENCE: [Duration; 2] = [Duration::from_secs(15), Duration::from_secs(5)];

fn converse(text: &mut String) -> Result<()> {
    let project = Scratch::with_files(&[])?;
    let launch = crate::plugin::launch(&project)?;
    let mut command = Command::new(process::find_program(&launch.command, &launch.cwd, None)?);
    command.args(&launch.args).envs(&launch.env).current_dir(&launch.cwd);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut stdin, stdout) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let (send, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| send.send(line)));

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
    let outcome = messages.into_iter().try_for_each(|(id, method, params)| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let Some(id) = id else {
            *text += &format!("-> {method}, with no id\n");
            return Ok(writeln!(stdin, "{message}")?);
        };
        message["id"] = id.into();
        *text += &format!("-> {method}, id {id}\n");
        writeln!(stdin, "{message}").context("the server has stopped")?;
        loop {
            let line =
                lines.recv_timeout(PATIENCE[usize::from(id > 1)]).ok().context("no answer")??;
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
    });
    _ = server.kill();
    server.wait()?;
    outcome
}

#[test]
fn it_answers_every_request_and_says_nothing_else() {
    let mut text = String::new();
    if let Err(error) = converse(&mut text) {
        text += &format!("error: {error:#}");
    }
    assert_snapshot!(text);
}
