//! Somebody else's host. It has s01's loop, and none of our tool code: no `Tool`, no pool, no
//! router and no `rmcp`. It speaks the older era of MCP, by hand. It has no gate, so do not copy it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use config::{Launch, ServerEntry};
use models::{Output, ToolCall, ToolResult, ToolSpec};
use s01_loop::Toolbox;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

pub(crate) struct SecondHost {
    servers: Vec<Mutex<Server>>,
    /// Each tool as the model sees it, its server's place in `servers`, and its name there.
    tools: Vec<(ToolSpec, usize, Value)>,
}

impl SecondHost {
    pub(crate) fn start(entries: &[ServerEntry]) -> Result<Self> {
        let mut host = Self { servers: Vec::new(), tools: Vec::new() };
        for (place, entry) in entries.iter().enumerate() {
            let mut server = Server::start(entry)?;
            for tool in
                server.ask("tools/list", json!({}))?["tools"].as_array().context("no tools")?
            {
                let spec = ToolSpec {
                    name: format!(
                        "mcp__{}__{}",
                        entry.name,
                        tool["name"].as_str().context("no name")?
                    ),
                    description: tool["description"].as_str().unwrap_or("").into(),
                    input_schema: tool["inputSchema"].clone(),
                };
                host.tools.push((spec, place, tool["name"].clone()));
            }
            host.servers.push(server.into());
        }
        Ok(host)
    }

    fn call(&self, call: &ToolCall) -> Result<String> {
        let found = self.tools.iter().find(|(spec, ..)| spec.name == call.name);
        let (_, place, name) = found.context("there is no such tool")?;
        let mut server = self.servers[*place].lock().expect("never held over a panic");
        let result =
            server.ask("tools/call", json!({"name": name, "arguments": call.arguments}))?;
        let text = result["content"][0]["text"].as_str().context("no text")?;
        ensure!(result["isError"] != true, "{text}");
        Ok(text.into())
    }
}

#[async_trait]
impl Toolbox for SecondHost {
    async fn list(&self) -> Vec<ToolSpec> {
        self.tools.iter().map(|(spec, ..)| spec.clone()).collect()
    }

    async fn run(&self, calls: &[ToolCall], _: &CancellationToken) -> Vec<ToolResult> {
        let output =
            |call| self.call(call).map_or_else(|why| Output::error(why.to_string()), Output::ok);
        calls.iter().map(|call| call.answer(output(call))).collect()
    }
}

struct Server {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
    id: u64,
}

impl Server {
    fn start(entry: &ServerEntry) -> Result<Self> {
        let Ok(Launch::Stdio(launch)) = &entry.launch else { bail!("it has no command") };
        let mut command = Command::new(&launch.command);
        let mut child =
            command.args(&launch.args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(child.stdout.take().context("no stdout")?).lines();

        let mut server = Self { child, replies, id: 0 };
        let me = json!({"name": "second-host", "version": "1"});
        server.ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": me}),
        )?;
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        self.id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params}))?;
        let reply: Value = serde_json::from_str(&self.replies.next().context("it stopped")??)?;
        reply.get("result").cloned().with_context(|| reply["error"].to_string())
    }

    fn send(&mut self, message: Value) -> Result<()> {
        Ok(writeln!(self.child.stdin.as_mut().context("no stdin")?, "{message}")?)
    }
}

/// `wait` closes the server's stdin, which is how a server is told to exit.
impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
