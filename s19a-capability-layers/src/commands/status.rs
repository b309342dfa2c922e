//! `mcp list` and `mcp probe`: how the servers are doing.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::join_all;
use s19_mcp::{offered, prefixed};
use serde::Serialize;
use serde_json::json;
use terminal::print;

use super::browse::usage_of;
use super::permit::{LIST_PROMPTS, LIST_RESOURCES, Rules};
use crate::{Host, Server, State};

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    scope: &'static str,
    transport: Option<&'static str>,
    state: &'static str,
    error: Option<String>,
}

impl<'a> Row<'a> {
    fn new(server: &'a Server, state: &State) -> Self {
        let (name, entry, error) = (server.name(), server.entry(), server.problem(state));
        Self {
            name,
            scope: entry.scope.name(),
            transport: entry.transport(),
            state: state.name(),
            error,
        }
    }
}

pub(super) async fn list(host: &Host, json: bool) -> Result<()> {
    let (servers, spinner) = (host.servers(), terminal::waiting("connecting"));
    // A failed server is soon pending again, so each is shown as its first try ended.
    let states = join_all(servers.iter().map(|server| server.start())).await;
    drop(spinner);
    let rows: Vec<_> = servers.iter().zip(&states).map(|(it, state)| Row::new(it, state)).collect();
    if json {
        terminal::print_json(&rows);
        return Ok(());
    }
    print(lay_out(&rows));
    for loser in host.hidden() {
        let why = if loser.trusted { "is hidden" } else { "is hidden, and not trusted" };
        print(format!(
            "The entry for `{}` in the {} scope {why}.",
            loser.config.name,
            loser.scope.name()
        ));
    }
    Ok(())
}

/// What is switched off is not in the pool, so "no such tool" alone would hide the cause.
pub async fn warn_if_switched_off(host: &Host, called: &str) {
    for server in host.servers() {
        let (name, config) = (server.name(), &server.entry().config);
        if config.disabled && called.starts_with(&prefixed(&[(name, "")])[0]) {
            terminal::warn(format!("{}; see `mcp enable`", server.complaint(&server.state())));
        }
        for tool in server.tools().await.iter().filter(|tool| !config.offers(&tool.name)) {
            if called == prefixed(&[(name, &tool.name)])[0] {
                terminal::warn(format!("the entry of `{name}` switches `{}` off", tool.name));
            }
        }
    }
}

/// The servers as they stand, one to a line. Starts nothing.
pub fn table(servers: &[Arc<Server>]) -> String {
    lay_out(&servers.iter().map(|server| Row::new(server, &server.state())).collect::<Vec<_>>())
}

fn lay_out(rows: &[Row]) -> String {
    let Some(width) = rows.iter().map(|row| row.name.chars().count().clamp(6, 40)).max() else {
        return "There are no servers. Add one with `mcp add`.".into();
    };
    let mut lines = vec![format!("{:width$}  {:12}  {:9}  STATE", "SERVER", "SCOPE", "TRANSPORT")];
    for Row { name, scope, transport, state, error } in rows {
        let (name, transport) = (name.replace(['\n', '\r'], " "), transport.unwrap_or("-"));
        lines.push(format!("{name:width$}  {scope:12}  {transport:9}  {state}"));
        lines
            .extend(error.iter().flat_map(|error| error.lines()).map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

pub(super) async fn probe(server: &Arc<Server>, rules: &Rules) -> Result<()> {
    let state = server.start().await;
    server.must_be_connected(&state)?;
    print(lay_out(&[Row::new(server, &state)]));

    if let Some(hello) = server.link.now().client.and_then(|it| it.service().peer_info()) {
        let program = hello.server_info.as_ref().map(|it| format!("{} {}, ", it.name, it.version));
        print(format!("\n{}MCP {}", program.unwrap_or_default(), hello.protocol_version));
    }
    let section = |title: &str, lines: Vec<String>| {
        print(format!("\n{title}: {}", lines.len()));
        lines.iter().for_each(|line| print(format!("  {line}")));
    };
    let tools = offered(&server.entry().config, server.clone()).tools().await;
    section("Tools", s02_tools::commands::table(&tools).lines().map(String::from).collect());
    match rules.permit(server, LIST_RESOURCES, json!({})).await {
        Ok(()) => section("Resources", server.resources().await?.lines()),
        Err(why) => print(format!("\nResources: {why}")),
    }
    match rules.permit(server, LIST_PROMPTS, json!({})).await {
        Ok(()) => {
            let prompts = server.prompts().await?;
            section("Prompts", prompts.iter().map(|it| usage_of(server, it)).collect());
        }
        Err(why) => print(format!("\nPrompts: {why}")),
    }
    Ok(())
}
