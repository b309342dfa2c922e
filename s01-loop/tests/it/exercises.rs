//! Checkpoints that only the exercises need.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Message, Model, Reply, Request, ToolCall};
use s01_loop::{Agent, ReadFile, Toolbox, Workspace};
use serde_json::{Value, json};
use terminal::Scratch;
use tokio_util::sync::CancellationToken;

fn project() -> (Scratch, ReadFile) {
    let scratch = Scratch::with_files(&[("a.txt", "one\ntwo\nthree")]).unwrap();
    let toolbox = ReadFile(Workspace::confined(scratch.path()).unwrap());
    (scratch, toolbox)
}

fn read(arguments: Value) -> ToolCall {
    ToolCall { id: "call".into(), name: "read_file".into(), arguments }
}

#[tokio::test]
async fn every_argument_reaches_the_tool() {
    let (_scratch, toolbox) = project();
    let calls = [
        read(json!({"path": "a.txt", "offset": 3})),
        read(json!({"path": "a.txt", "offset": 2, "limit": 1})),
    ];
    let results = toolbox.run(&calls, &CancellationToken::new()).await;
    let entries = calls
        .iter()
        .zip(results)
        .map(|(call, result)| format!("{}\n{}\n\n", call.arguments, result.output.text()));
    assert_snapshot!(entries.collect::<String>());
}

/// A model that notes what it is sent, and keeps asking for a file.
struct Witness(Arc<Mutex<String>>);

#[async_trait]
impl Model for Witness {
    fn name(&self) -> String {
        "a witness (stand-in)".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let task = if matches!(request.messages.first(), Some(Message::User(_))) {
            "with"
        } else {
            "WITHOUT"
        };
        let (messages, tools) = (request.messages.len(), request.tools.len());
        *self.0.lock().unwrap() +=
            &format!("sent: messages {messages}, tools {tools}, {task} the user's task\n");
        Ok(Reply::new("", vec![read(json!({"path": "a.txt"}))]))
    }
}

#[tokio::test]
async fn every_request_carries_everything() {
    let (_scratch, toolbox) = project();
    let notes = Arc::new(Mutex::new(String::new()));
    let agent = Agent::new(Box::new(Witness(notes.clone())), toolbox).max_turns(6);
    let mut history = vec![Message::User("Keep reading.".into())];
    agent.run(&mut history, &CancellationToken::new()).await.unwrap_err();
    assert_snapshot!(notes.lock().unwrap());
}
