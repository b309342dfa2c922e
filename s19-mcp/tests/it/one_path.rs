//! Who owns a tool and when it is known are separate questions. The model can answer neither.

use anyhow::Result;
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Message, Output, Script, Vendor};
use s01_loop::{Agent, Workspace, transcript};
use s02_tools::{Batch, Dispatch, Effect, Pool, ReadFile, Tool};
use s19_mcp::Router;
use serde_json::{Map, Value, json};
use terminal::Scratch;
use tokio_util::sync::CancellationToken;

/// The host's own, known only at run time: one tool for each row of a table.
struct Generated {
    name: String,
    answer: String,
}

#[async_trait]
impl Tool for Generated {
    type Args = Map<String, Value>;

    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        "Look up a setting."
    }

    fn effect(&self, _: &Self::Args) -> Effect {
        Effect::None
    }

    async fn run(&self, _: Self::Args) -> Result<Output> {
        Ok(Output::ok(&self.answer))
    }
}

#[tokio::test]
async fn the_model_cannot_tell_four_kinds_of_tool_apart() {
    let scratch =
        Scratch::with_files(&[("notes.txt", "pelican"), ("settings", "port=8080")]).unwrap();
    let setting = std::fs::read_to_string(scratch.path().join("settings")).unwrap();
    let (key, value) = setting.split_once('=').unwrap();

    // Theirs, at compile time: the tools of another crate, linked into this program.
    let pool: Pool = servers::text_tools().unwrap();
    // Ours, at compile time.
    let pool = pool.with(ReadFile(Workspace::confined(scratch.path()).unwrap())).unwrap();
    // Ours, at run time.
    let pool = pool.with(Generated { name: format!("get_{key}"), answer: value.into() }).unwrap();
    // Theirs, at run time: the same crate's tools again, but now in another process.
    let router = Router::new(pool, vec![crate::connect("text", "text").await]).await;

    // Apart from its name, the linked tool and the served tool are declared identically.
    let tools = router.list().await;
    let spec = |name| tools.iter().find(|tool| tool.name == name).unwrap();
    assert_eq!(spec("count").description, spec("mcp__text__count").description);
    assert_eq!(spec("count").input_schema, spec("mcp__text__count").input_schema);

    let script = Script::new()
        .call("read_file", json!({"path": "notes.txt"}))
        .and_call("count", json!({"text": "one two"}))
        .and_call("get_port", json!({}))
        .and_call("mcp__text__count", json!({"text": "one two"}))
        .say("{{1}} | {{2}} | {{3}} | {{4}}")
        .strict();
    let model = models::scripted(Vendor::Anthropic, script, models::silent());
    let mut history = vec![Message::User("Use all four.".into())];
    Agent::new(model, Batch::new(router))
        .run(&mut history, &CancellationToken::new())
        .await
        .unwrap();

    let Message::Results(results) = &history[2] else { panic!("no results") };
    assert_eq!(results[1].output, results[3].output);
    assert_snapshot!(transcript(&history));
}
