//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::{Context, Result};
use models::{Script, Vendor};
use s01_loop::{Agent, Conversation, Shown, Workspace};
use s02_tools::{Batch, Dispatch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Registry, Router, Timeouts};
use serde_json::json;
use terminal::{Story, Turn};
use tool_search::{AtFirst, Search, When};

use crate::office;

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let story = Story::begin(
        "Tool search",
        "A thousand tools, and a model that is sent five. The model is scripted. The tools are \
         made up, but their ten servers are real child processes.",
    );
    let (scratch, servers) = office::open(exe)?;
    let workspace = Workspace::open(scratch.path())?;
    let registry = Registry::start(&servers, Timeouts::default()).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);

    let policy = Policy::new(&workspace, Mode::Default)
        .allow("mcp__travel")?
        .deny("mcp__travel__delete_*")?;
    let search = Search::new(router.clone(), policy.clone(), When::Auto);
    // A strict script may only call a tool that the request declares.
    let agent = |script: Script| {
        let model = search.shortlist(terminal::scripted(Vendor::Anthropic, script.strict()));
        Agent::new(model, Shown(Batch::new(Gate::new(policy.clone(), search.clone(), Nobody))))
    };

    story.step(
        "The model is told where to look",
        format!(
            "The router has {} tools. The rules are: allow mcp__travel, deny \
             mcp__travel__delete_*.",
            router.list().await.len()
        ),
    );
    let first = AtFirst(search.clone()).list().await;
    let names: Vec<_> = first.iter().map(|tool| &*tool.name).collect();
    story.show("the first request declares", names.join(", "));
    story.show("find_tools", &first.last().context("no tool is declared")?.description);

    story.step(
        "It searches, and then it calls",
        "delete_flight fits the query too, but it is denied, and so not offered. The tool that the model \
         picks is called by its own name, and passes the gate.",
    );
    let script = Script::new()
        .call("find_tools", json!({"query": "remove or stop a flight"}))
        .call("mcp__travel__cancel_flight", json!({"id": "LH-441"}))
        .say("{{last}}");
    let mut conversation = Conversation::new();
    let prompt = "Call off my flight, LH-441.";
    conversation.take_turn(&agent(script), prompt, Turn::begin().stop()).await?;

    story.step(
        "What was found is in the history",
        "We save the conversation as JSON, and give it to a new agent. It need not search again.",
    );
    let saved = serde_json::to_string(conversation.history())?;
    let mut conversation = Conversation::resume(serde_json::from_str(&saved)?);
    let script = Script::new()
        .call("mcp__travel__cancel_flight", json!({"id": "LH-442"}))
        .say("{{last}}")
        .in_order();
    let prompt = "And the one back, LH-442.";
    conversation.take_turn(&agent(script), prompt, Turn::begin().stop()).await?;

    registry.close().await;
    story.end("Now count the bytes: cargo run -p tool-search -- payoff");
    Ok(())
}
