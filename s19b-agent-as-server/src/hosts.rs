//! Three hosts for the payoff, which have nothing in common but the protocol.

use std::{path::Path, process::Stdio as Pipe, sync::Arc};

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use config::Stdio;
use models::{Message, Script};
use process::Process;
use rmcp::{
    RoleClient,
    model::{CallToolRequestParams, ProtocolVersion},
    service::{ClientLifecycleMode, ClientServiceExt, RunningService},
};
use s01_loop::{Agent, Workspace};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{MCPClient, Router, Timeouts};
use serde_json::{Value, json};
use terminal::Scratch;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{ChildStdin, ChildStdout, Command},
};
use tokio_util::sync::CancellationToken;

pub(crate) const TASK: &str = "Copy the release name into RELEASE.txt.";

/// A project for a server to work in, and the script that a served agent's model follows.
pub(crate) fn scratch() -> Result<Scratch> {
    let script = include_str!("../hosts/script.json");
    Scratch::with_files(&[("project/notes.txt", "pelican-42"), ("script.json", script)])
}

/// How to start one of our servers there. This is all that any host is told about it.
pub(crate) fn launch(exe: &Path, scratch: &Scratch, server: &str) -> Stdio {
    let mut args = vec!["serve", server];
    if server == "agent" {
        args.extend(["--remote-approvals", "--model", "script:../script.json"]);
    }
    Stdio {
        command: exe.to_string_lossy().into(),
        args: args.into_iter().map(Into::into).collect(),
        env: [("AGENT_HOME".into(), scratch.path().join("home").to_string_lossy().into())].into(),
        cwd: scratch.path().join("project"),
    }
}

/// A host that is connected to one server. Dropping it kills the server.
#[async_trait]
pub(crate) trait Host: Send {
    /// The text of the result, or an error if the tool failed.
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<String>;
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    OurAgent,
    Rmcp,
    ByHand,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::OurAgent, Self::Rmcp, Self::ByHand];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::OurAgent => "our agent",
            Self::Rmcp => "bare rmcp",
            Self::ByHand => "by hand",
        }
    }

    pub(crate) async fn connect(self, launch: &Stdio) -> Result<Box<dyn Host>> {
        Ok(match self {
            Self::OurAgent => Box::new(OurAgent::connect(launch).await?),
            Self::Rmcp => Box::new(Rmcp::connect(launch).await?),
            Self::ByHand => Box::new(ByHand::connect(launch).await?),
        })
    }
}

/// The whole of s19. Each call is asked for by a scripted model, and read back from its answer.
struct OurAgent(Arc<Batch<Gate<Router>>>);

impl OurAgent {
    async fn connect(launch: &Stdio) -> Result<Self> {
        let client = MCPClient::connect("server", launch, Timeouts::default()).await?;
        let router = Router::new(Pool::default(), vec![Arc::new(client)]).await;
        let policy = Policy::new(&Workspace::open(&launch.cwd)?, Mode::Default);
        Ok(Self(Arc::new(Batch::new(Gate::new(policy.allow("mcp__server")?, router, Nobody)))))
    }
}

#[async_trait]
impl Host for OurAgent {
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        let name = format!("mcp__server__{tool}");
        let script = Script::new().call(&name, arguments).say("{{1.status}} {{1}}").strict();
        let model = models::scripted(script.vendor(), script, models::silent());
        let mut history = vec![Message::User(format!("Use {name}."))];
        let agent = Agent::new(model, self.0.clone());
        let answer = agent.run(&mut history, &CancellationToken::new()).await?;
        Ok(answer.strip_prefix("ok ").with_context(|| answer.clone())?.into())
    }
}

/// The SDK's client as it comes, in the new era.
struct Rmcp {
    client: RunningService<RoleClient, ()>,
    _server: Process,
}

impl Rmcp {
    async fn connect(launch: &Stdio) -> Result<Self> {
        let (_server, stdout, stdin) = spawn(launch)?;
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let lifecycle = ClientLifecycleMode::Discover { preferred_versions };
        Ok(Self { client: ().serve_with_lifecycle((stdout, stdin), lifecycle).await?, _server })
    }
}

#[async_trait]
impl Host for Rmcp {
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        let call = CallToolRequestParams::new(tool.to_owned());
        text_of(&json!(
            self.client.call_tool(call.with_arguments(serde_json::from_value(arguments)?)).await?
        ))
    }
}

/// Lines of JSON and no SDK at all, in the old era.
struct ByHand {
    stdin: ChildStdin,
    stdout: Lines<BufReader<ChildStdout>>,
    last_id: u64,
    _server: Process,
}

impl ByHand {
    async fn connect(launch: &Stdio) -> Result<Self> {
        let (_server, stdout, stdin) = spawn(launch)?;
        let mut host = Self { stdin, stdout: BufReader::new(stdout).lines(), last_id: 0, _server };
        let us = json!({"name": "by-hand", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": us});
        host.request("initialize", hello).await?;
        host.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(host)
    }

    async fn send(&mut self, message: Value) -> Result<()> {
        Ok(self.stdin.write_all(format!("{message}\n").as_bytes()).await?)
    }

    async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).await?;
        let line = self.stdout.next_line().await?.context("the server stopped")?;
        let reply: Value = serde_json::from_str(&line)?;
        reply.get("result").cloned().context(line)
    }
}

#[async_trait]
impl Host for ByHand {
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        text_of(&self.request("tools/call", json!({"name": tool, "arguments": arguments})).await?)
    }
}

fn spawn(launch: &Stdio) -> Result<(Process, ChildStdout, ChildStdin)> {
    let mut command = Command::new(&launch.command);
    command.args(&launch.args).envs(&launch.env).current_dir(&launch.cwd);
    command.stdin(Pipe::piped()).stdout(Pipe::piped()).stderr(Pipe::null());
    let mut server = Process::spawn(command, process::Role::Command)?;
    let (stdout, stdin) = server.stdout().zip(server.stdin()).context("the server has no pipes")?;
    Ok((server, stdout, stdin))
}

fn text_of(result: &Value) -> Result<String> {
    let text = result["content"][0]["text"].as_str().context("the result has no text")?;
    ensure!(result["isError"] != true, "{text}");
    Ok(text.into())
}
