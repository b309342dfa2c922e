//! The checkpoints of tool search. Only `binary` starts real servers.

mod binary;
mod denied;
mod ranking;
mod searching;
mod shortlist;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use models::{Message, Model, Output, Reply, Request, ToolCall, ToolSpec};
use s01_loop::Workspace;
use s02_tools::{Dispatch, native_tools};
use s07_permissions::{Mode, Policy};
use s19_mcp::{Client, Router};
use serde_json::{Map, Value, json};
use terminal::Scratch;
use tool_search::{Search, When};

fn spec(name: &str, description: &str) -> ToolSpec {
    let input_schema = json!({"type": "object", "properties": {}});
    ToolSpec { name: name.into(), description: description.into(), input_schema }
}

/// `tool_0`, `tool_1` and so on.
fn numbered(count: usize) -> Vec<ToolSpec> {
    (0..count).map(|number| spec(&format!("tool_{number}"), "Does a chore.")).collect()
}

fn mail() -> (&'static str, Vec<ToolSpec>) {
    let tools = vec![
        spec("send", "Send an email. It cannot be taken back."),
        spec("delete", "Delete an email."),
        spec("weather", "Tell the forecast."),
    ];
    ("acme", tools)
}

/// A server whose tools answer with their own names.
struct Listed(String, Arc<[ToolSpec]>);

#[async_trait]
impl Client for Listed {
    fn name(&self) -> &str {
        &self.0
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        self.1.clone()
    }

    async fn call_tool(&self, tool: &str, _: Map<String, Value>) -> Output {
        Output::ok(format!("{tool} ran"))
    }
}

/// The native tools and some servers' tools, in an empty workspace.
struct Host {
    router: Arc<Router>,
    policy: Policy,
    _scratch: Scratch,
}

impl Host {
    async fn with(servers: Vec<(&str, Vec<ToolSpec>)>) -> Self {
        let scratch = Scratch::with_files(&[]).unwrap();
        let workspace = Workspace::open(scratch.path()).unwrap();
        let client = |(name, tools): (&str, Vec<_>)| {
            Arc::new(Listed(name.into(), tools.into())) as Arc<dyn Client>
        };
        let clients = servers.into_iter().map(client).collect();
        let router = Arc::new(Router::new(native_tools(&workspace), clients).await);
        Self { router, policy: Policy::new(&workspace, Mode::Bypass), _scratch: scratch }
    }

    fn search(&self, when: When) -> Search {
        Search::new(self.router.clone(), self.policy.clone(), when)
    }
}

fn call(name: &str, arguments: Value) -> ToolCall {
    ToolCall { id: "call_1".into(), name: name.into(), arguments }
}

fn find(query: &str) -> ToolCall {
    call("find_tools", json!({"query": query}))
}

fn names(tools: &[ToolSpec]) -> Vec<&str> {
    tools.iter().map(|tool| &*tool.name).collect()
}

/// Makes the calls, and adds them and their results to `history`.
async fn turn(history: &mut Vec<Message>, tools: &impl Dispatch, calls: &[ToolCall]) {
    let mut results = Vec::new();
    for call in calls {
        results.push(call.answer(tools.run(call).await));
    }
    history.extend([Message::Assistant(Reply::new("", calls.to_vec())), Message::Results(results)]);
}

/// A model that notes which tools it is sent.
struct Noting(Arc<Mutex<Vec<ToolSpec>>>, usize);

#[async_trait]
impl Model for Noting {
    fn name(&self) -> String {
        "noting".into()
    }

    fn max_tools(&self) -> usize {
        self.1
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        *self.0.lock().unwrap() = request.tools.to_vec();
        Ok(Reply::default())
    }
}

/// What a model that takes `max_tools` is sent after `messages`.
async fn sent(search: &Search, messages: &[Message], max_tools: usize) -> Vec<ToolSpec> {
    let noted = Arc::new(Mutex::default());
    let model = search.shortlist(Box::new(Noting(noted.clone(), max_tools)));
    model.reply(Request { system: "", messages, tools: &search.list().await }).await.unwrap();
    noted.lock().unwrap().clone()
}
