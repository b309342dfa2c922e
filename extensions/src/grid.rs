//! s19's roster, and a row or a column for each extension that exists.

use std::path::Path;

use anyhow::Result;
use extensions::{NotWritten, Prompted, TextOnly, add_count_lines, my_plugin};
use models::{Message, Model, Request, Script, Vendor};
use s01_loop::Workspace;
use s01_loop::payoff::{self, Payoff, Probe};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Plugin, Registry, Router, Timeouts, roster, variables};
use serde_json::json;
use terminal::{Scratch, Story};

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let story = Story::begin(
        "Your payoff",
        "s19's grid, with what you have added to it. The models are scripted.",
    );
    let project = Scratch::with_files(&[])?;
    let workspace = Workspace::open(project.path())?;
    let bundled = Scratch::with_files(&[(".claude-plugin/plugin.json", roster::MANIFEST)])?;
    let mut servers = Plugin::load(bundled.path(), &variables(project.path(), exe))?.servers;
    let (mut probes, mut to_do) = (roster::probes(), Vec::new());

    let native = add_count_lines(Pool::default(), &workspace)?;
    if native.contains("count_lines") {
        let probe = Probe::new("count_lines", json!({"path": "poem.txt"}), "poem.txt: 4 lines");
        probes.push(probe.before("poem.txt", Some("a\nb\nc\nd\n")));
    } else {
        to_do.push("my-tool");
    }

    let mine = my_plugin(project.path(), exe)?.servers;
    if mine.is_empty() {
        to_do.push("my-server");
    } else {
        probes.push(Probe::new(
            "mcp__words__reverse",
            json!({"text": "MCP to loop"}),
            "loop to MCP",
        ));
        servers.extend(mine);
    }

    let mut roster = Payoff::new(&Vendor::ROSTER, probes);
    if is_adapter_written().await {
        roster = roster.model("text-only", prompted);
    } else {
        to_do.push("my-model");
    }

    let mut policy = Policy::new(&workspace, Mode::Default);
    for server in &servers {
        policy = policy.allow(&format!("mcp__{}", server.name))?;
    }
    let registry = Registry::start(&servers, Timeouts::default()).await;
    let toolbox =
        Batch::new(Gate::new(policy, Router::new(native, registry.clients()).await, Nobody));
    let grid = roster.drive("Every model, with every tool", project.path(), toolbox).await;
    registry.close().await;
    payoff::show(&grid)?;
    if !to_do.is_empty() {
        story.end(format!("These exercises will make it larger: {}.", to_do.join(", ")));
    }
    Ok(())
}

fn prompted(script: Script) -> Box<dyn Model> {
    Box::new(Prompted(Box::new(TextOnly::new(script))))
}

async fn is_adapter_written() -> bool {
    let hello = Request { system: "", messages: &[Message::User("Hello.".into())], tools: &[] };
    !prompted(Script::new().say("Hello."))
        .reply(hello)
        .await
        .is_err_and(|error| error.is::<NotWritten>())
}
