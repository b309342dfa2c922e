//! One more tool, which finds the others. It goes inside the gate, like any tool.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use async_trait::async_trait;
use models::{Model, Output, ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect, arguments};
use s07_permissions::Policy;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::shortlist::{FIND_TOOLS, Shortlist, is_remote};
use crate::{When, blurb, denied::Denied, rank};

/// How many tools one search gives.
const MATCHES: usize = 5;
const MAX_QUERY_BYTES: usize = 2000;

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A few words for one thing that you need done, such as "create calendar event"
    query: String,
}

/// A set of tools, less those that are denied, plus `find_tools` when there are many.
#[derive(Clone)]
pub struct Search {
    tools: Arc<dyn Dispatch>,
    denied: Denied,
    when: When,
}

#[async_trait]
impl Dispatch for Search {
    async fn list(&self) -> Vec<ToolSpec> {
        let mut tools = self.permitted().await;
        let remote: Vec<_> = tools.iter().filter(|tool| is_remote(tool)).collect();
        if self.when.applies_to(&remote) {
            let description = blurb::find_tools(&*self.tools, &remote);
            let input_schema = arguments::schema::<Args>();
            let after_native = tools.iter().take_while(|tool| !is_remote(tool)).count();
            let spec = ToolSpec { name: FIND_TOOLS.into(), description, input_schema };
            tools.insert(after_native, spec);
        }
        tools
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        if self.is_search(call) {
            return query(call).map(|_| Effect::None);
        }
        self.tools.effect(call).map_err(|error| self.reworded(error))
    }

    /// Any other call goes straight on, found or not. To leave a tool out is not to forbid it.
    async fn run(&self, call: &ToolCall) -> Output {
        if !self.is_search(call) {
            return self.tools.run(call).await;
        }
        match query(call) {
            Ok(query) => Output::ok(self.find(&query).await),
            Err(error) => Output::error(error.to_string()),
        }
    }
}

impl Search {
    /// Wraps `tools`. The policy only says what not to offer: put the gate round the result.
    pub fn new(tools: impl Dispatch + 'static, policy: Policy, mut when: When) -> Self {
        let denied = Denied::by(policy);
        if when != When::Off && denied.covers_effect(FIND_TOOLS, &Effect::None) {
            terminal::warn("a rule denies find_tools, so tool search is off");
            when = When::Off;
        }
        Self { tools: Arc::new(tools), denied, when }
    }

    /// The other half: `model`, sent a server's tool only once it has found it.
    /// Put this outside any wrapper that shortens the history.
    pub fn shortlist(&self, model: Box<dyn Model>) -> Box<dyn Model> {
        if self.when == When::Off { model } else { Box::new(Shortlist(model)) }
    }

    /// One line for each match. The schemas are not here: they come with the next request.
    async fn find(&self, query: &str) -> String {
        let mut tools = self.permitted().await;
        tools.retain(is_remote);
        let best = rank(query, &tools).into_iter().take(MATCHES);
        let lines: Vec<_> = best.map(blurb::line).collect();
        if lines.is_empty() {
            return "No tool matches. Try other words, or a server's name.".into();
        }
        format!("You can now call these tools:\n{}", lines.join("\n"))
    }

    async fn permitted(&self) -> Vec<ToolSpec> {
        let mut tools = self.tools.list().await;
        tools.retain(|tool| !self.denied.covers(&*self.tools, tool));
        tools
    }

    fn is_search(&self, call: &ToolCall) -> bool {
        self.when != When::Off && call.name == FIND_TOOLS
    }

    /// The pool answers a made-up name with a list of real ones, denied or not.
    fn reworded(&self, error: anyhow::Error) -> anyhow::Error {
        let text = error.to_string();
        let Some((miss, _)) = text.rsplit_once("; the tools are ") else { return error };
        let or_search = if self.when == When::Off { "" } else { ", or search with find_tools" };
        anyhow!("{miss}; use one that is declared{or_search}")
    }
}

fn query(call: &ToolCall) -> Result<String> {
    let Args { query } = arguments::parse(FIND_TOOLS, &call.arguments)?;
    ensure!(!query.trim().is_empty(), "the query is empty; say what you need done");
    ensure!(
        query.len() <= MAX_QUERY_BYTES,
        "the query is over the limit of {MAX_QUERY_BYTES} bytes; give a few words"
    );
    Ok(query)
}
