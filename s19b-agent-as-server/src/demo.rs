//! The demo: what the binary does when it is given no command.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Result, ensure};
use models::Script;
use s01_loop::{Workspace, commands::perform};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Client, MCPClient, Router, Timeouts};
use serde_json::{Value, json};
use terminal::{Scratch, Story, pretty_json};

use crate::hosts::{self, TASK};

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let scratch = hosts::scratch()?;
    let launch = hosts::launch(exe, &scratch, "agent");
    let start = || MCPClient::connect("helper", &launch, Timeouts::default());

    let story = Story::begin(
        "s19b: the other direction",
        "Two agents, in two processes. One is an MCP server, and the other is its host. \
         Both models are scripted. The protocol, the gates and the files are real.",
    );

    story.step(
        "The agent is a server",
        "We start this very program as `serve agent --remote-approvals`, and call it `helper`. \
         It does not offer its tools. It offers a conversation with it.",
    );
    let helper = Arc::new(start().await?);
    let tools = helper.tools().await;
    story.show("server `helper`", s02_tools::commands::table(&tools));

    story.step(
        "One agent hands a task to another",
        "Our agent sends a message, and waits until the helper's turn can get no further. Then it \
         tries to give the permission itself. Its own gate has a rule against that.",
    );
    let script = Script::new()
        .call("mcp__helper__messages_send", json!({"conversation": "release", "text": TASK}))
        .call("mcp__helper__events_wait", json!({"after": 1, "until_pause": true}))
        .call("mcp__helper__permissions_respond", json!({"request": 5, "decision": "allow"}))
        .call("mcp__helper__conversation_get", json!({"conversation": "release"}))
        .say("The helper needs a yes from you: {{4}}");
    let policy = Policy::new(&Workspace::open(scratch.path())?, Mode::Default)
        .allow("mcp__helper")?
        .deny("mcp__helper__permissions_respond")?;
    let router = Router::new(Pool::default(), vec![helper.clone()]).await;
    let toolbox = Batch::new(Gate::new(policy, router, Nobody));
    perform(script, toolbox, "Have the helper write RELEASE.txt.").await?;

    story.step(
        "The helper has stopped at its gate",
        "It read the notes unasked. Writing needs a yes, so that call waits, and the turn with it.",
    );
    let open = call(&helper, "permissions_list_open", json!({})).await?;
    story.show("permissions_list_open", pretty_json(&open["requests"][0]));
    show_release(&story, &scratch);

    story.step("Someone else says yes", "The demo plays you. The helper's turn goes on.");
    let request = &open["requests"][0]["id"];
    call(&helper, "permissions_respond", json!({"request": request, "decision": "allow"})).await?;
    let page = call(&helper, "events_wait", json!({"after": request, "until_pause": true})).await?;
    story.show("events_wait", one_a_line(&page["events"]));
    show_release(&story, &scratch);

    story.step(
        "The conversation outlives the process",
        "We stop the helper and start another. All that it knows comes from the journal.",
    );
    helper.close().await;
    let helper = start().await?;
    let list = call(&helper, "conversations_list", json!({})).await?;
    story.show("conversations_list", pretty_json(&list["conversations"][0]));
    helper.close().await;

    story.end("See other hosts use it: cargo run -p s19b-agent-as-server -- payoff");
    Ok(())
}

async fn call(helper: &MCPClient, tool: &str, arguments: Value) -> Result<Value> {
    let output = helper.call_tool(tool, serde_json::from_value(arguments)?).await;
    ensure!(!output.is_error(), "{tool} failed: {}", output.text());
    Ok(serde_json::from_str(&output.text())?)
}

fn show_release(story: &Story, scratch: &Scratch) {
    let text = fs::read_to_string(scratch.path().join("project/RELEASE.txt"));
    story.show("RELEASE.txt", text.unwrap_or_else(|_| "(no such file)".into()));
}

fn one_a_line(events: &Value) -> String {
    let line = |event: &Value| {
        let gist = ["/decision", "/results/0/text", "/text", "/outcome"];
        let gist = gist.iter().find_map(|key| event.pointer(key)?.as_str()).unwrap_or("");
        format!("{}  {:20} {gist}", event["id"], event["type"].as_str().unwrap_or(""))
    };
    events.as_array().into_iter().flatten().map(line).collect::<Vec<_>>().join("\n")
}
