//! `mcp list` and `mcp probe`: how the servers are doing.

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::join_all;
use serde::Serialize;
use terminal::print;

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

/// A disabled server has no tools, so "no such tool" alone would hide the cause.
pub(super) fn warn_if_switched_off(host: &Host, tool: &str) {
    for server in host.servers().iter().filter(|server| server.entry().config.disabled) {
        if tool.starts_with(&format!("mcp__{}__", server.name())) {
            terminal::warn(format!("{}; see `mcp enable`", server.complaint(&server.state())));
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

pub(super) async fn probe(server: &Server) -> Result<()> {
    let state = server.start().await;
    ensure!(state.is_connected(), server.complaint(&state));
    print(lay_out(&[Row::new(server, &state)]));

    let hello = server.request(|client| async move { Ok(client.service().peer_info()) }).await?;
    if let Some(hello) = hello {
        let program = hello.server_info.as_ref().map(|it| format!("{} {}, ", it.name, it.version));
        print(format!("\n{}MCP {}", program.unwrap_or_default(), hello.protocol_version));
    }
    let section = |title: &str, lines: Vec<String>| {
        print(format!("\n{title}: {}", lines.len()));
        lines.iter().for_each(|line| print(format!("  {line}")));
    };
    let tools = s02_tools::commands::table(&server.tools().await);
    section("Tools", tools.lines().map(String::from).collect());
    section("Resources", server.resources().await?.lines());
    let prompts = server.prompts().await?;
    section(
        "Prompts",
        prompts.iter().map(|prompt| super::slash::usage_of(server, prompt)).collect(),
    );
    Ok(())
}
