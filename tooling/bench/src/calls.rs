//! Sequential echo calls. Every client talks to the same server, and checks every answer.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use models::ToolCall;
use rmcp::model::{CallToolRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use s01_loop::Workspace;
use s02_tools::{Dispatch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{MCPClient, Router, Timeouts};
use serde_json::json;

use crate::figures::{median, ratio};
use crate::{echo, others, usage};

pub(crate) const CALLS: usize = 5000;
pub(crate) const ROUNDS: usize = 15;

pub(crate) async fn against_others() -> Result<()> {
    println!("\nSequential echo calls: medians of {ROUNDS} interleaved rounds of {CALLS}");
    let others = others::clients(CALLS)?;
    let new_era =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let mut round = vec![
            ("gate, router and MCPClient", ours(1).await?),
            ("bare rmcp, same era", bare_rmcp(new_era.clone()).await?),
            ("bare rmcp, old era", bare_rmcp(ClientLifecycleMode::Initialize).await?),
            ("raw pipe, old era", raw_pipe().await?),
        ];
        for (name, command) in &others {
            round.push((
                name,
                CALLS as f64 / usage::of(command, Stdio::null())?.stdout.trim().parse::<f64>()?,
            ));
        }
        rounds.push(round);
    }
    let rate = |client: usize| median(rounds.iter().map(|round| round[client].1));
    for (client, (name, _)) in rounds[0].iter().enumerate() {
        let ours = ratio(rounds.iter().map(|round| [round[0].1, round[client].1]));
        println!("  {name:28}{:7.0} a second   ours is {ours}", rate(client));
    }
    Ok(())
}

pub(crate) async fn with_many_tools() -> Result<()> {
    println!("\nOne call, as the pool grows: medians of {ROUNDS} interleaved rounds of {CALLS}");
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push([1e6 / ours(100).await?, 1e6 / ours(1000).await?]);
    }
    let [few, many] = [0, 1].map(|size| median(rounds.iter().map(|round| round[size])));
    let growth = ratio(rounds.iter().map(|&[few, many]| [many, few]));
    println!("  100 tools {few:.0} µs, 1,000 tools {many:.0} µs: {growth}");
    Ok(())
}

/// Calls a second, after a fifth as many to warm up.
async fn rate(mut echo: impl AsyncFnMut() -> Result<bool>) -> Result<f64> {
    let mut start = Instant::now();
    for times in [CALLS / 5, CALLS] {
        start = Instant::now();
        for _ in 0..times {
            ensure!(echo().await?, "the echo was wrong");
        }
    }
    Ok(CALLS as f64 / start.elapsed().as_secs_f64())
}

pub(crate) async fn ours(tools: usize) -> Result<f64> {
    let workspace = Workspace::open(&std::env::temp_dir())?;
    let mut args = echo::command(&["--tools", &tools.to_string()])?;
    let (command, cwd) = (args.remove(0), workspace.root().into());
    let launch = config::Stdio { command, args, env: Default::default(), cwd };
    let client = Arc::new(MCPClient::connect("s", &launch, Timeouts::default()).await?);
    let router = Router::new(native_tools(&workspace), vec![client.clone()]).await;
    let gate = Gate::new(Policy::new(&workspace, Mode::Default).allow("mcp__s")?, router, Nobody);

    let call = ToolCall {
        id: "1".into(),
        name: "mcp__s__echo".into(),
        arguments: json!({"text": "hello"}),
    };
    let rate = rate(async || Ok(gate.run(&call).await.text() == "hello")).await;
    client.close().await;
    rate
}

fn server() -> Result<std::process::Command> {
    let line = echo::command(&[])?;
    let mut command = std::process::Command::new(&line[0]);
    command.args(&line[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    Ok(command)
}

async fn bare_rmcp(mode: ClientLifecycleMode) -> Result<f64> {
    let mut child = tokio::process::Command::from(server()?).spawn()?;
    let pipes = child.stdout.take().zip(child.stdin.take()).context("no pipes")?;
    let client = ().serve_with_lifecycle(pipes, mode).await?;
    let call = CallToolRequestParams::new("echo")
        .with_arguments(rmcp::model::object(json!({"text": "hello"})));
    let rate = rate(async || {
        let result = client.call_tool(call.clone()).await?;
        Ok(result.content[0].as_text().is_some_and(|block| block.text == "hello"))
    })
    .await;
    client.cancel().await?;
    child.wait().await?;
    rate
}

/// No SDK and no parsing: the most that any client could reach.
async fn raw_pipe() -> Result<f64> {
    let mut child = server()?.spawn()?;
    let (stdout, mut stdin) = child.stdout.take().zip(child.stdin.take()).context("no pipes")?;
    let (mut replies, mut id) = (BufReader::new(stdout).lines(), 0);
    let mut ask = |method: &str, params: &str, then: &str| {
        id += 1;
        let line =
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#);
        stdin.write_all((line + "\n" + then).as_bytes())?;
        anyhow::Ok(replies.next().context("no reply")??)
    };
    let hello = r#"{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}"#;
    ask("initialize", hello, "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
    let call = r#"{"name":"echo","arguments":{"text":"hello"}}"#;
    let rate = rate(async || Ok(ask("tools/call", call, "")?.contains("hello"))).await;
    drop(stdin);
    child.wait()?;
    rate
}
