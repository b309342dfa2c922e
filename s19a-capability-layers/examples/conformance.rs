//! The client that the official conformance suite tests: this chapter's host, with a user who
//! agrees to everything. It is given a server's URL, and uses all that the server offers.
//!
//! `tests/outside.rs` runs the suite on it. Nothing here knows the protocol, or the scenario.

use std::{env, process::ExitCode, sync::Arc};

use anyhow::{Context, Result};
use async_trait::async_trait;
use models::ToolCall;
use reqwest::Url;
use s02_tools::Dispatch;
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19a_capability_layers::{Host, Setup, State, User};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use terminal::Scratch;

/// The suite expects this very id from a client that has a metadata page. It is never fetched.
const METADATA_URL: &str = "https://conformance-test.local/client-metadata.json";

/// What some scenarios hand over: the things that a user would write in a config, or ask for.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    client_id: Option<String>,
    client_secret: Option<String>,
    #[serde(rename = "toolCalls")]
    calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    name: String,
    arguments: Value,
}

fn main() -> ExitCode {
    terminal::run(&Default::default(), async {
        let url = env::args().skip(1).last().context("give the server's URL")?;
        let given = env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or_else(|_| "{}".into());
        let Given { client_id, client_secret, calls } = serde_json::from_str(&given)?;

        let oauth = json!({"clientId": client_id, "clientSecret": client_secret, "clientMetadataUrl": METADATA_URL});
        let config = json!({"mcpServers": {"suite": {"type": "http", "url": url, "oauth": oauth}}});
        let scratch = Scratch::with_files(&[("mcp.json", &config.to_string())])?;
        let mut setup = Setup::new(scratch.path(), scratch.path(), &env::current_exe()?)?;
        setup.user = Arc::new(Agreeable);
        let policy = Policy::new(&setup.workspace, Mode::Default).allow("mcp__suite")?;

        let host = Host::new(setup).await?;
        let outcome = use_everything(&host, policy, calls).await;
        host.close().await;
        outcome
    })
}

async fn use_everything(host: &Host, policy: Policy, mut calls: Vec<Call>) -> Result<()> {
    let server = host.server("suite")?;
    if let State::NeedsAuth { .. } = server.start().await {
        server.log_in().await?;
    }
    if calls.is_empty() {
        let tools = server.tools().await;
        let own = tools.iter().filter(|tool| !tool.name.starts_with("resources/"));
        calls.extend(
            own.map(|tool| Call { name: tool.name.clone(), arguments: sample(&tool.input_schema) }),
        );
    }

    let gate = Gate::new(policy, host.router(), Nobody);
    gate.list().await;
    for Call { name, arguments } in calls {
        let call = ToolCall { id: "call_1".into(), name: format!("mcp__suite__{name}"), arguments };
        let output = gate.run(&call).await;
        terminal::print(format!("{name}: {}: {}", output.status, output.text()));
    }
    for resource in server.resources().await?.resources {
        server.read(&resource.uri).await?;
    }
    for prompt in server.prompts().await? {
        server.prompt(&prompt.name, Map::new()).await?;
    }
    Ok(())
}

/// A value for each argument that is required.
fn sample(schema: &Value) -> Value {
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let value = |name: &str| match schema["properties"][name]["type"].as_str() {
        Some("number" | "integer") => json!(2),
        Some("boolean") => json!(true),
        _ => json!("sample"),
    };
    required.map(|name| (name, value(name))).collect()
}

struct Agreeable;

#[async_trait]
impl User for Agreeable {
    async fn agrees(&self, _: &str, _: &str) -> bool {
        true
    }

    /// Enter takes the default.
    async fn types(&self, _: &str) -> Option<String> {
        Some(String::new())
    }

    async fn open(&self, page: &Url) -> Result<()> {
        let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        browser.get(page.clone()).send().await?;
        Ok(())
    }
}
