//! The checkpoints of s19. Every server in them is a real child process.

mod binary;
mod client;
mod exercises;
mod limits;
mod lists;
mod names;
mod one_path;
mod plugins;
mod results;
mod router;
mod serving;

use std::sync::Arc;

use models::{Output, ToolCall};
use s02_tools::Dispatch;
use s19_mcp::{Client, MCPClient, Timeouts};
use serde_json::{Map, Value, json};
use testing::Program;

const EXE: &str = env!("CARGO_BIN_EXE_s19-mcp");

/// How to start a bundled server: `launch("faulty --babble")`.
fn launch(server: &str) -> config::Stdio {
    let args = ["serve"].into_iter().chain(server.split(' ')).map(Into::into).collect();
    config::Stdio { command: EXE.into(), args, env: Default::default(), cwd: std::env::temp_dir() }
}

async fn connect(name: &str, server: &str) -> Arc<MCPClient> {
    Arc::new(MCPClient::connect(name, &launch(server), Timeouts::default()).await.unwrap())
}

async fn tool_names(client: &MCPClient) -> Vec<String> {
    client.tools().await.iter().map(|tool| tool.name.clone()).collect()
}

fn object(value: Value) -> Map<String, Value> {
    value.as_object().unwrap().clone()
}

fn call(name: &str, arguments: Value) -> ToolCall {
    ToolCall { id: "call_1".into(), name: name.into(), arguments }
}

async fn run(tools: &impl Dispatch, name: &str, arguments: Value) -> String {
    format!("{name} {arguments}\n{}", shown(&tools.run(&call(name, arguments.clone())).await))
}

fn shown(output: &Output) -> String {
    format!("    {}: {}\n", output.status, output.text().trim_end().replace('\n', "\n    "))
}

/// The binary, with these (name, bundled server) pairs written in `servers.json`.
fn s19_with(servers: &[(&str, &str)]) -> Program {
    let entry = |server| json!({"command": "${AGENT_EXE}", "args": launch(server).args});
    let servers: Map<_, _> =
        servers.iter().map(|(name, it)| (name.to_string(), entry(it))).collect();
    Program::new(EXE).file("servers.json", json!({"mcpServers": servers}).to_string())
}

/// `args`, and then the flags that start the servers in `servers.json` and allow every call.
fn with_servers<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [args, &["--mcp-config", "servers.json", "--mode", "bypass"]].concat()
}
