//! Which tools a request declares: our own, and those that its history has found.
//!
//! Nothing is remembered here. So a conversation that is resumed has its tools again, one that is
//! cleared has none, and two that run side by side do not see each other's.

use std::collections::HashSet;

use anyhow::Result;
use async_trait::async_trait;
use models::{Message, Model, Output, Reply, Request, ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect};

use crate::blurb;

pub(crate) const FIND_TOOLS: &str = "find_tools";

/// The most found tools in one request. Or a long conversation would end with them all again.
const MAX_FOUND: usize = 40;

/// With only the tool's description to go by, a small model may say "I cannot" and never search.
const HINT: &str = "\n\nYou have many more tools than you can see. \
    If no tool that you see fits the task, call find_tools first.";

/// A model that is sent a short list of tools.
pub(crate) struct Shortlist(pub(crate) Box<dyn Model>);

#[async_trait]
impl Model for Shortlist {
    fn name(&self) -> String {
        self.0.name()
    }

    /// The vendor has a limit, but it never sees the whole list. So the router need drop nothing.
    fn max_tools(&self) -> usize {
        usize::MAX
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let tools = declared(request.tools, request.messages, self.0.max_tools());
        let can_search = tools.iter().any(|tool| tool.name == FIND_TOOLS);
        let system = [request.system, if can_search { HINT } else { "" }].concat();
        self.0.reply(Request { system: &system, tools: &tools, ..request }).await
    }
}

/// The tools to declare after `history`. They stay in the order of `tools`, so that the list
/// changes only when a new tool is found: each change spoils the vendor's cache.
fn declared(tools: &[ToolSpec], history: &[Message], max_tools: usize) -> Vec<ToolSpec> {
    if tools.iter().all(|tool| tool.name != FIND_TOOLS) {
        return tools.to_vec();
    }
    let remote: HashSet<&str> =
        tools.iter().filter(|tool| is_remote(tool)).map(|tool| &*tool.name).collect();
    let room = max_tools.saturating_sub(tools.len() - remote.len()).min(MAX_FOUND);

    let mut found = HashSet::new();
    for name in mentioned(history).into_iter().rev() {
        if found.len() < room && remote.contains(&*name) {
            found.insert(name);
        }
    }
    tools.iter().filter(|tool| !is_remote(tool) || found.contains(&tool.name)).cloned().collect()
}

/// Whether a server owns the tool. Which server, only its effect can say.
pub(crate) fn is_remote(tool: &ToolSpec) -> bool {
    tool.name.starts_with("mcp__")
}

/// The name of each tool that was called, or that a search gave, oldest first.
fn mentioned(history: &[Message]) -> Vec<String> {
    let mut names = Vec::new();
    for pair in history.windows(2) {
        let [Message::Assistant(reply), Message::Results(results)] = pair else { continue };
        for (call, result) in reply.calls.iter().zip(results) {
            if call.name == FIND_TOOLS {
                names.extend(blurb::names_in(&result.output.text()));
            } else {
                names.push(call.name.clone());
            }
        }
    }
    names
}

/// Lists what a conversation's first request declares, for a command such as `tools`.
/// Never give this to an agent, which must list the rest too.
pub struct AtFirst<D>(pub D);

#[async_trait]
impl<D: Dispatch> Dispatch for AtFirst<D> {
    async fn list(&self) -> Vec<ToolSpec> {
        declared(&self.0.list().await, &[], usize::MAX)
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.0.effect(call)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        self.0.run(call).await
    }
}
