//! A hard edge: what the model reads about tools that it has not been sent. It must stay short,
//! however many servers there are and whatever they write.

use indexmap::IndexMap;
use models::{ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect};
use serde_json::json;

const SERVERS_BYTES: usize = 1000;
const SERVER_NAME_BYTES: usize = 64;
const SUMMARY_BYTES: usize = 160;

/// The description of `find_tools`. A model does not search for what it has no reason to expect.
pub(crate) fn find_tools(owner: &dyn Dispatch, tools: &[&ToolSpec]) -> String {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for tool in tools {
        let call = ToolCall { id: String::new(), name: tool.name.clone(), arguments: json!({}) };
        if let Ok(Effect::Remote { server, .. }) = owner.effect(&call) {
            *counts.entry(server).or_default() += 1;
        }
    }

    let mut servers: Vec<String> = Vec::new();
    for (server, count) in &counts {
        if servers.join(", ").len() > SERVERS_BYTES {
            servers.push(format!("and {} more", counts.len() - servers.len()));
            break;
        }
        servers.push(format!("{} ({count})", one_line(server, SERVER_NAME_BYTES)));
    }
    format!(
        "Find more tools. Most are not declared until you find them here, so search before you \
         say that you cannot do something. Then call the tool that fits by its own name. \
         The servers, and how many tools each has: {}.",
        servers.join(", ")
    )
}

/// A match, as `name: the first sentence of its description`.
pub(crate) fn line(tool: &ToolSpec) -> String {
    let first_line = tool.description.trim().lines().next().unwrap_or_default();
    let sentence = first_line.split_inclusive(". ").next().unwrap_or_default();
    format!("{}: {}", tool.name, one_line(sentence, SUMMARY_BYTES))
}

/// The names in lines that `line` wrote. Saved conversations hold such lines, so keep their form.
pub(crate) fn names_in(result: &str) -> Vec<String> {
    result.lines().filter_map(|line| line.split_once(':')).map(|(name, _)| name.into()).collect()
}

fn one_line(text: &str, max_bytes: usize) -> String {
    let start = disk::head(text, max_bytes);
    let more = if start.len() < text.len() { "…" } else { "" };
    start.split_whitespace().collect::<Vec<_>>().join(" ") + more
}
