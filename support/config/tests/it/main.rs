//! Config files as people really save them, and as other hosts write them.

mod editing;
mod entries;
mod hosts;
mod json;
mod logins;
mod plugins;
mod restrictions;
mod secrets;
mod storing;
mod variables;

use std::path::{Path, PathBuf};

use config::{Document, Launch, Remote, ServerEntry, Stdio, Variables};
use serde_json::{Value, json};

/// It need not exist.
fn workspace() -> PathBuf {
    std::path::absolute("/work/project").unwrap()
}

fn variables() -> Variables {
    Variables::new(&workspace()).with("K", "k-1234").with("EMPTY", "").with("userHome", "/home/u")
}

fn parse(text: &str) -> Result<Document, config::Error> {
    Document::parse(Path::new("mcp.json"), text)
}

fn servers(text: &str) -> Vec<ServerEntry> {
    parse(text).unwrap().servers(&variables()).unwrap()
}

fn names(servers: &[ServerEntry]) -> Vec<&str> {
    servers.iter().map(|server| server.name.as_str()).collect()
}

fn entry_with(variables: &Variables, entry: Value) -> ServerEntry {
    let text = json!({"mcpServers": {"s": entry}}).to_string();
    parse(&text).unwrap().servers(variables).unwrap().remove(0)
}

fn entry(entry: Value) -> ServerEntry {
    entry_with(&variables(), entry)
}

fn stdio(server: &ServerEntry) -> Stdio {
    match &server.launch {
        Ok(Launch::Stdio(stdio)) => stdio.clone(),
        other => panic!("not stdio: {other:?}"),
    }
}

fn http(server: &ServerEntry) -> Remote {
    match &server.launch {
        Ok(Launch::Http(remote)) => remote.clone(),
        other => panic!("not HTTP: {other:?}"),
    }
}
