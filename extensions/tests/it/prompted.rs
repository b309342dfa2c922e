use std::collections::HashSet;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use extensions::{Prompted, TextOnly};
use insta::assert_snapshot;
use models::{Message, Model, Reply, Request, Script};
use s01_loop::{Agent, ReadFile, Workspace, transcript};
use serde_json::json;
use terminal::Scratch;
use tokio_util::sync::CancellationToken;

struct Says(&'static str);

#[async_trait]
impl Model for Says {
    fn name(&self) -> String {
        "one fixed text (stand-in)".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        ensure!(request.system.contains("Be brief."), "the system prompt was lost");
        Ok(Reply::new(self.0, Vec::new()))
    }
}

#[tokio::test]
async fn text_becomes_calls() {
    let request =
        Request { system: "Be brief.", messages: &[Message::User("Go.".into())], tools: &[] };
    let mut shown = String::new();
    for text in [
        "Hello.",
        r#"Let me look. <tool_call>{"name": "read_file", "arguments": {"path": "a"}}</tool_call>"#,
        r#"<tool_call>{"name": "a", "arguments": {}}</tool_call> <tool_call>{"name": "a", "arguments": {}}</tool_call>"#,
    ] {
        let reply = Prompted(Box::new(Says(text)))
            .reply(request)
            .await
            .unwrap_or_else(|error| panic!("{error:#}"));
        shown += &format!("{text}\n    text: {:?}\n", reply.text);
        for call in &reply.calls {
            shown += &format!("    call: {} {}\n", call.name, call.arguments);
        }
        let ids: HashSet<&String> = reply.calls.iter().map(|call| &call.id).collect();
        shown += &format!("    different ids: {}\n", ids.len());
    }
    let broken = r#"<tool_call>{"name": oops}</tool_call>"#;
    let ending = match Prompted(Box::new(Says(broken))).reply(request).await {
        Ok(reply) => format!("text: {:?}", reply.text),
        Err(_) => "error: (in any words)".into(),
    };
    assert_snapshot!(format!("{shown}{broken}\n    {ending}"));
}

#[tokio::test]
async fn a_whole_task_runs_on_text_alone() {
    let scratch =
        Scratch::with_files(&[("index.txt", "notes.txt"), ("notes.txt", "pelican-42")]).unwrap();
    let script = Script::new()
        .call("read_file", json!({"path": "index.txt"}))
        .and_call("read_file", json!({"path": "missing.txt"}))
        .call("read_file", json!({"path": "{{1}}"}))
        .say("The name is {{3}}. The second call ended in: {{2.status}}.")
        .strict();
    let model = Prompted(Box::new(TextOnly::new(script)));
    let agent = Agent::new(Box::new(model), ReadFile(Workspace::confined(scratch.path()).unwrap()));
    let mut history = vec![Message::User("Follow the index to the release name.".into())];
    let failure = agent.run(&mut history, &CancellationToken::new()).await.err();
    assert_snapshot!(
        transcript(&history)
            + &failure.map(|error| format!("error: {error:#}")).unwrap_or_default()
    );
}
