//! The checkpoints of s19a, one module for each layer. Every server in them is real, and is either
//! a child process or on loopback.

mod binary;
mod imports;
mod layer1_config;
mod layer2_transport;
mod layer3_state;
mod layer4_capabilities;
mod layer5_auth;
mod layer6_integration;
mod rig;

use std::time::Duration;

use rig::{EXE, Rig, STATE_LOST, ScriptedUser, stdio};
use serde_json::{Value, json};
use testing::Program;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::{net::TcpListener, time::sleep};
use web_servers::{Era, Running, Showcase, Site};

/// The binary, with these entries in the user's scope.
fn s19a_with(servers: Value) -> Program {
    let s19a = Program::new(EXE).env("BROWSER", "");
    std::fs::write(s19a.home().join("mcp.json"), json!({"mcpServers": servers}).to_string())
        .unwrap();
    s19a
}

/// Runs a command line, without holding up the servers that this test is running.
async fn run(s19a: &Program, line: &str) -> testing::Ran {
    let args: Vec<&str> = line.split(' ').collect();
    let output = tokio::process::Command::from(s19a.command(&args)).output().await.unwrap();
    s19a.ran(&args, output)
}

/// The showcase over each HTTP transport, in each era that the transport has.
async fn sites(showcase: impl Fn() -> Showcase) -> Vec<(&'static str, Showcase, Running)> {
    let mut sites = Vec::new();
    for label in ["http, new era", "http, old era", "sse"] {
        let server = showcase();
        let shared = server.clone();
        let site = match label {
            "http, new era" => Site::streamable(move || shared.clone()).era(Era::Modern),
            "http, old era" => Site::streamable(move || shared.clone()).era(Era::Legacy),
            _ => Site::sse(move || shared.clone()),
        };
        sites.push((label, server, site.start().await.unwrap()));
    }
    sites
}

/// An entry for each transport and era, and what keeps those servers alive.
async fn every_kind() -> (Vec<(&'static str, Value)>, Vec<Running>) {
    let mut entries = vec![
        ("stdio, new era", stdio("showcase --era modern")),
        ("stdio, old era", stdio("showcase --era legacy")),
    ];
    let mut running = Vec::new();
    for (label, _, site) in sites(Showcase::new).await {
        entries.push((label, json!({"url": site.url()})));
        running.push(site);
    }
    (entries, running)
}

/// Waits until `done` is true. The deadline only keeps a broken test from hanging.
async fn until(what: &str, done: impl AsyncFn() -> bool) {
    for _ in 0..3000 {
        if done().await {
            return;
        }
        sleep(Duration::from_millis(20)).await;
    }
    panic!("gave up waiting until {what}");
}

/// A web server that answers each request with `reply(request)`, and keeps the connection open.
async fn canned(reply: impl Fn(&str) -> String + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let mut open = Vec::new();
        while let Ok((mut stream, _)) = listener.accept().await {
            let mut request = vec![0; 65536];
            let length = stream.read(&mut request).await.unwrap_or(0);
            let _ = stream
                .write_all(reply(&String::from_utf8_lossy(&request[..length])).as_bytes())
                .await;
            open.push(stream);
        }
    });
    origin
}

fn http(status: &str, header: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    )
}
