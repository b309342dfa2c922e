//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::Result;
use models::{Message, Script};
use s01_loop::{Workspace, commands::perform};
use s02_tools::{Batch, Dispatch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Plugin, Registry, Router, StandardResult, Timeouts, roster::MANIFEST, variables};
use serde_json::json;
use terminal::{Scratch, Story};

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let scratch = Scratch::with_files(&[
        ("plugin/.claude-plugin/plugin.json", MANIFEST),
        ("project/notes.txt", "The release is called pelican-42."),
    ])?;
    let workspace = Workspace::open(&scratch.path().join("project"))?;

    let story = Story::begin(
        "s19: MCP",
        "Tools from other programs, on the same path as our own. The model is scripted. \
         The servers are real child processes, and they speak real MCP.",
    );

    story.step(
        "A manifest discovers",
        "It names servers and says how to start them. It says nothing about their tools.",
    );
    story.show("plugin.json", MANIFEST.trim_end());
    let plugin = Plugin::load(&scratch.path().join("plugin"), &variables(workspace.root(), exe))?;

    story.step("A client connects", "Each server gets a client, which asks what it offers.");
    let registry = Registry::start(&plugin.servers, Timeouts::default()).await;
    for client in registry.clients() {
        let names: Vec<_> = client.tools().await.iter().map(|tool| tool.name.clone()).collect();
        story.show(format!("server `{}`", client.name()), names.join(", "));
    }

    story.step(
        "One pool",
        "We have a read_file, and so has the server `files`. A prefix keeps the two apart.",
    );
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let names: Vec<_> = router.list().await.into_iter().map(|tool| tool.name).collect();
    let rows: Vec<_> =
        names.chunks(3).map(|row| row.iter().map(|name| format!("{name:26}"))).collect();
    let rows: Vec<_> =
        rows.into_iter().map(|row| row.collect::<String>().trim_end().to_owned()).collect();
    story.show("what the model sees", rows.join("\n"));

    story.step(
        "A tool is called, through one gate",
        "The rules are: allow mcp__text, deny mcp__files__write_file. The model uses a native \
         tool, then an MCP tool, and is refused another. It asks for all three in the same way.",
    );
    let policy = Policy::new(&workspace, Mode::Default)
        .allow("mcp__text")?
        .deny("mcp__files__write_file")?;
    let script = Script::new()
        .call("read_file", json!({"path": "notes.txt"}))
        .call("mcp__text__count", json!({"text": "{{1}}"}))
        .call("mcp__files__write_file", json!({"path": "notes.txt", "content": "{{2}}"}))
        .say("I was not allowed to save the count, so here it is. {{2}}");
    let toolbox = Batch::new(Gate::new(policy, router.clone(), Nobody));
    let history =
        perform(script, toolbox, "Count the words in notes.txt, and save the count there.").await?;

    story.step("One kind of result", "Native or MCP, run or refused: the shape is the same.");
    for pair in history.windows(2) {
        if let [Message::Assistant(reply), Message::Results(results)] = pair {
            for (call, result) in reply.calls.iter().zip(results) {
                let standard =
                    StandardResult::new(router.source(&call.name), result.output.clone());
                story.show(&call.name, terminal::pretty_json(&serde_json::to_value(standard)?));
            }
        }
    }

    registry.close().await;
    story
        .end("Add --wire to see the JSON-RPC, or count the pieces: cargo run -p s19-mcp -- payoff");
    Ok(())
}
