//! Checkpoints that only the exercises need.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Message, Model, Reply, Request, ToolCall};
use s01_loop::{Agent, ReadFile, Toolbox, Workspace, transcript};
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
    let agent = Agent::new(Box::new(Witness(notes.clone())), toolbox).max_turns(300);
    let mut history = vec![Message::User("Keep reading.".into())];
    agent.run(&mut history, &CancellationToken::new()).await.unwrap_err();
    let notes = notes.lock().unwrap();
    let turns: Vec<_> = notes.lines().collect();
    assert_snapshot!(format!("{}\n...\n{}", turns[..6].join("\n"), turns[turns.len() - 1]));
}

/// A model that says what it is about to do, in the same reply as its call.
struct Chatty;

#[async_trait]
impl Model for Chatty {
    fn name(&self) -> String {
        "a chatty model (stand-in)".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        Ok(match request.messages.len() {
            1 => Reply::new("Let me look.", vec![read(json!({"path": "a.txt"}))]),
            _ => Reply::new("It has three lines.", Vec::new()),
        })
    }
}

#[tokio::test]
async fn words_beside_a_call_are_not_the_answer() {
    let (_scratch, toolbox) = project();
    let mut history = vec![Message::User("How long is a.txt?".into())];
    let agent = Agent::new(Box::new(Chatty), toolbox);
    let answer = agent.run(&mut history, &CancellationToken::new()).await.unwrap();
    assert_snapshot!(format!("{}\nanswer: {answer}", transcript(&history)));
}

/// A slow model. The user presses Ctrl-C while it thinks.
struct Slow(CancellationToken);

#[async_trait]
impl Model for Slow {
    fn name(&self) -> String {
        "a slow model (stand-in)".into()
    }

    async fn reply(&self, _: Request<'_>) -> Result<Reply> {
        self.0.cancel();
        for _ in 0..1000 {
            tokio::task::yield_now().await;
        }
        anyhow::bail!("the loop kept waiting for the model after Ctrl-C")
    }
}

#[tokio::test]
async fn an_interrupt_does_not_wait_for_the_model() {
    let ((_scratch, toolbox), stop) = (project(), CancellationToken::new());
    let mut history = vec![Message::User("Think hard.".into())];
    let agent = Agent::new(Box::new(Slow(stop.clone())), toolbox);
    let error = agent.run(&mut history, &stop).await.unwrap_err();
    assert_snapshot!(format!(
        "{}(Ctrl-C, while the model thinks)\n\nerror: {error:#}",
        transcript(&history)
    ));
}
