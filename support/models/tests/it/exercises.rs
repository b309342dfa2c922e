//! Checkpoints for the exercises on adapters: one small piece of a format each.

use std::sync::Arc;

use insta::assert_snapshot;
use models::{Message, Output, Progress, Script, Status, ToolSpec, Vendor};
use serde_json::{Value, json};

use crate::sample::{asks, call, request, user};

/// The order of an object's keys means nothing, so it must not fail anyone.
fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}

#[test]
fn openai_is_told_about_each_tool() {
    let tool = |name: &str, description: &str, input_schema| ToolSpec {
        name: name.into(),
        description: description.into(),
        input_schema,
    };
    let tools = [
        tool(
            "read_file",
            "Read a text file.",
            json!({"type": "object", "properties": {"path": {"type": "string"}}}),
        ),
        tool("now", "Tell the time.", json!({"type": "object", "properties": {}})),
    ];
    let body = Vendor::OpenAi.encode(request(&[user("Go.")], &tools));
    assert_snapshot!(format!("{:#}", sorted(body["tools"].clone())));
}

#[tokio::test]
async fn openais_calls_become_our_own() {
    let script = Script::new()
        .call("read_file", json!({"path": "a.txt"}))
        .and_call("now", json!({}))
        .and_call("read_file", json!("{\"path\": \"broken"));
    // The host would parse arguments that were left as text, and so hide that mistake.
    let listener = Arc::new(|progress: Progress<'_>| {
        assert!(
            !matches!(progress, Progress::Mended(_)),
            "the arguments are still JSON inside a string; they should be an object"
        );
    });
    let model = models::scripted(Vendor::OpenAi, script, listener);
    let reply = model.reply(request(&[user("Go.")], &[])).await.unwrap();
    let lines = reply.calls.iter().map(|call| {
        format!("id: {}  name: {:9}  arguments: {}\n", call.id, call.name, call.arguments)
    });
    assert_snapshot!(lines.collect::<String>());
}

#[test]
fn anthropic_hears_of_every_failure() {
    let mut text = String::new();
    for status in [Status::Ok, Status::Error, Status::Denied, Status::Timeout, Status::Cancelled] {
        let result = call("a").answer(Output::new(status, "..."));
        let history = [user("Go."), asks(&[call("a")]), Message::Results(vec![result])];
        let body = Vendor::Anthropic.encode(request(&history, &[]));
        Vendor::Anthropic.check(&body).unwrap();
        text += &format!(
            "{status:9} is sent with is_error: {}\n",
            body["messages"][2]["content"][0]["is_error"] == true // To leave it out is to say false.
        );
    }
    assert_snapshot!(text);
}
