use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Message, Request, Script, ToolCall, ToolResult, ToolSpec, Vendor};
use s01_loop::{Agent, ReadFile, Toolbox, Workspace, transcript};
use serde_json::json;
use terminal::{Interrupted, Scratch};
use tokio_util::sync::CancellationToken;

fn project() -> (Scratch, ReadFile) {
    let files = [("index.txt", "notes.txt"), ("notes.txt", "pelican-42")];
    let scratch = Scratch::with_files(&files).unwrap();
    let toolbox = ReadFile(Workspace::confined(scratch.path()).unwrap());
    (scratch, toolbox)
}

fn agent(script: Script, toolbox: impl Toolbox + 'static) -> Agent {
    Agent::new(models::scripted(Vendor::Anthropic, script, models::silent()), toolbox)
}

/// The history, and then how the loop ended.
async fn run(agent: Agent, prompt: &str) -> String {
    let mut history = vec![Message::User(prompt.into())];
    let ending = match agent.run(&mut history, &CancellationToken::new()).await {
        Ok(answer) => format!("answer: {answer}"),
        Err(error) => format!("error: {error:#}"),
    };
    format!("{}\n{ending}", transcript(&history))
}

#[tokio::test]
async fn a_reply_with_no_calls_ends_the_loop() {
    let (_scratch, toolbox) = project();
    assert_snapshot!(run(agent(Script::new().say("Hello."), toolbox), "Hi.").await);
}

#[tokio::test]
async fn one_result_leads_to_the_next_call() {
    let (_scratch, toolbox) = project();
    let script = Script::new()
        .call("read_file", json!({"path": "index.txt"}))
        .call("read_file", json!({"path": "{{1}}"}))
        .say("It is {{2}}.");
    assert_snapshot!(run(agent(script, toolbox), "Follow the index to the release name.").await);
}

#[tokio::test]
async fn failures_go_back_to_the_model() {
    let (_scratch, toolbox) = project();
    let script = Script::new()
        .call("read_file", json!({"path": "missing.txt"}))
        .and_call("read_file", json!({"file": "notes.txt"}))
        .and_call("open_file", json!({"path": "notes.txt"}))
        .call("read_file", json!({"path": "notes.txt"}))
        .say("At last: {{4}}");
    assert_snapshot!(run(agent(script, toolbox), "Read the notes.").await);
}

#[tokio::test]
async fn a_model_that_never_stops_is_stopped() {
    let (_scratch, toolbox) = project();
    let again = |script: Script, _| script.call("read_file", json!({"path": "notes.txt"}));
    let script = (0..10).fold(Script::new(), again);
    assert_snapshot!(run(agent(script, toolbox).max_turns(2), "Read the notes.").await);
}

/// Presses Ctrl-C just as the tools are about to run.
struct CtrlC(ReadFile);

#[async_trait]
impl Toolbox for CtrlC {
    async fn list(&self) -> Vec<ToolSpec> {
        self.0.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        stop.cancel();
        self.0.run(calls, stop).await
    }
}

#[tokio::test]
async fn an_interrupt_leaves_every_call_answered() {
    let (_scratch, toolbox) = project();
    let script = Script::new()
        .call("read_file", json!({"path": "index.txt"}))
        .and_call("read_file", json!({"path": "notes.txt"}))
        .say("Nothing was read.");
    let agent = agent(script, CtrlC(toolbox));
    let mut history = vec![Message::User("Read both files.".into())];

    let Err(error) = agent.run(&mut history, &CancellationToken::new()).await else {
        panic!("`stop` was cancelled while the tools ran, and yet the model was asked again");
    };
    assert!(error.is::<Interrupted>(), "this error is not of the type `Interrupted`: {error:#}");

    history.push(Message::User("What happened?".into()));
    for vendor in Vendor::ALL {
        let request = Request { system: "", messages: &history, tools: &[] };
        if let Err(why) = vendor.check(&vendor.encode(request)) {
            panic!(
                "after Ctrl-C, {vendor} refuses this history: {why:#}\n{}",
                transcript(&history)
            );
        }
    }
    agent.run(&mut history, &CancellationToken::new()).await.unwrap();
    // A loop may answer these calls itself, in either wording.
    let (cancelled, not_run) = (models::Output::cancelled(), models::Output::not_run());
    assert_snapshot!(transcript(&history).replace(&cancelled.text(), &not_run.text()));
}
