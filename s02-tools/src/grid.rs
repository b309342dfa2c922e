//! This chapter's payoff: connectors wired by hand, and then the shared shape.

use anyhow::Result;
use models::{Script, ScriptedVendor, Status, Vendor};
use s01_loop::Workspace;
use s01_loop::payoff::{self, Payoff, Probe};
use s02_tools::{Batch, native_probes, native_tools};
use serde_json::json;
use terminal::{Scratch, Story};

use crate::hand_wired::{anthropic_read_file, gemini_read_file, openai_read_file};

pub(crate) async fn run() -> Result<()> {
    let scratch =
        Scratch::with_files(&[("project/notes.txt", ""), ("diary.txt", "Dear diary...")])?;
    let workspace = Workspace::confined(&scratch.path().join("project"))?;
    let tools = || Batch::new(native_tools(&workspace));
    let outside = json!({"path": "../diary.txt"});

    let story = Story::begin(
        "s02 payoff: from M × N to M + N",
        "The models are scripted. The request bodies, the tools and the files are real.",
    );

    story.step(
        "Before: a connector for each pair",
        "hand_wired.rs has read_file three times, once for each vendor. Someone found that it \
         could leave the workspace, and mended it. Each model now asks for ../diary.txt.",
    );
    let script = Script::new().call("read_file", outside.clone()).say("{{1}}");
    let api = |vendor| ScriptedVendor::new(vendor, script.clone());
    let answers = [
        format!("anthropic  {}", anthropic_read_file(&api(Vendor::Anthropic), &workspace)?),
        format!("openai     {}", openai_read_file(&api(Vendor::OpenAi), &workspace)?),
        format!("gemini     {}", gemini_read_file(&api(Vendor::Gemini), &workspace)?),
    ];
    story.show("what each model was told", answers.join("\n"));

    story.step("After: one fix reaches every model", "The same request, through the pool.");
    let refused = Probe::new("read_file", outside, "outside the workspace").status(Status::Error);
    let roster = Payoff::new(&Vendor::ROSTER, vec![refused]);
    let grid = roster.drive("../diary.txt is safe", workspace.root(), tools()).await;
    payoff::show_as("refused", &grid)?;

    story.step(
        "After: every model has every tool",
        "Wired by hand, each cell of this grid would be a connector of its own.",
    );
    let roster = Payoff::new(&Vendor::ROSTER, native_probes());
    payoff::show(&roster.drive("Every model, with every tool", workspace.root(), tools()).await)
}
