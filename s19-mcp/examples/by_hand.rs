//! MCP with no SDK: one line of JSON out, one line of JSON back.
//!
//!     cargo run -p s19-mcp --example by_hand
//!
//! It speaks the era that begins with a handshake (`-- --old`), or with `-- --new` the one that has
//! none. To list the tools of any other server, put its command last, after the `--`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

fn main() -> Result<()> {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let is_new = args.first().is_some_and(|first| first == "--new");
    if is_new || args.first().is_some_and(|first| first == "--old") {
        args.remove(0);
    }
    let mut command = match &args[..] {
        [serve] if serve == "serve" => return be_the_server(),
        [program, ..] => Command::new(program),
        [] => Command::new(std::env::current_exe()?),
    };
    match args.split_first() {
        Some((_, rest)) => command.args(rest),
        None => command.arg("serve"),
    };

    // The transport: a child process, and its stdin and stdout.
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().context("cannot start the server")?;
    let mut server = Server {
        stdin: child.stdin.take().context("no stdin")?,
        stdout: BufReader::new(child.stdout.take().context("no stdout")?).lines(),
        last_id: 0,
        meta: None,
    };

    println!("# 1. What can you do?");
    if is_new {
        // From 2026-07-28 on there is no handshake: every request says what it speaks.
        server.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }));
        server.request("server/discover", json!({}))?;
    } else {
        let us = json!({"name": "by-hand", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": us});
        server.request("initialize", hello)?;
        // A message with no id is a notification, and gets no reply.
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        println!();
    }

    println!("# 2. Which tools have you got?");
    server.request("tools/list", json!({}))?;

    if args.is_empty() {
        let call =
            |from, to| json!({"name": "days_between", "arguments": {"from": from, "to": to}});
        println!("# 3. Run one.");
        server.request("tools/call", call("2024-02-01", "2024-03-01"))?;
        println!("# 4. A tool that fails still gives a `result`. Only `isError` tells.");
        server.request("tools/call", call("yesterday", "today"))?;
    }

    // Closing its stdin is how a client says goodbye.
    drop(server);
    child.wait()?;
    Ok(())
}

struct Server {
    stdin: ChildStdin,
    stdout: Lines<BufReader<ChildStdout>>,
    last_id: u64,
    meta: Option<Value>,
}

impl Server {
    fn send(&mut self, message: Value) -> Result<()> {
        show("->", &message);
        Ok(writeln!(self.stdin, "{message}")?)
    }

    /// Sends a request, and reads until the reply with the same id comes.
    fn request(&mut self, method: &str, mut params: Value) -> Result<Value> {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        )?;

        for line in &mut self.stdout {
            let Ok(mut message) = serde_json::from_str::<Value>(&line?) else { continue };
            show("<-", &message);
            println!();
            if message["id"] == self.last_id && message.get("method").is_none() {
                match message.get("error") {
                    Some(error) => bail!("{method} failed: {error}"),
                    None => return Ok(message["result"].take()),
                }
            }
        }
        bail!("the server stopped before it answered {method}")
    }
}

/// Prints a message. On the wire it is one line; here it is folded after commas, to fit a page.
fn show(arrow: &str, message: &Value) {
    let mut line = format!("{arrow} ");
    for piece in message.to_string().split_inclusive(',') {
        if line.len() + piece.len() > 88 {
            // Like `println!`, but safe from a server's escape codes.
            terminal::print(std::mem::replace(&mut line, "   ".into()));
        }
        line += piece;
    }
    terminal::print(line);
}

/// The other end, so that this example needs nothing installed.
#[tokio::main(flavor = "current_thread")]
async fn be_the_server() -> Result<()> {
    servers::Bundled::Calendar.serve(&Default::default(), ".".as_ref()).await
}
