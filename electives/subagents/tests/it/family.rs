use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use models::{Model, Reply, Request, Script, Status};
use s01_loop::Toolbox;
use s02_tools::Batch;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{Rig, call, plays, writer};

fn delegates(to: &str) -> Box<dyn Model> {
    plays(
        Script::new().call("run_agent", json!({"agent": to, "prompt": "{{prompt}}"})).say("{{1}}"),
    )
}

/// Notes when it is asked and when it answers, and lets others run in between.
struct Noting(Arc<Mutex<Vec<String>>>, fn(&Request<'_>) -> String);

#[async_trait]
impl Model for Noting {
    fn name(&self) -> String {
        "noting".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        self.0.lock().unwrap().push(self.1(&request));
        tokio::task::yield_now().await;
        self.0.lock().unwrap().push("answered".into());
        Ok(Reply::new("Done.", Vec::new()))
    }
}

async fn noted(agents: &[&str], note: fn(&Request<'_>) -> String) -> Vec<String> {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let shared = notes.clone();
    let defined = [("reader", "tools: Read, Grep"), ("planner", "permissionMode: plan")];
    let rig = Rig::new(&defined, move |_| Box::new(Noting(shared.clone(), note))).await;
    let calls: Vec<_> = agents.iter().map(|agent| call(agent, "go")).collect();
    Batch::new(rig.gate.clone()).run(&calls, &CancellationToken::new()).await;
    notes.lock().unwrap().clone()
}

#[tokio::test]
async fn readers_run_side_by_side_and_a_writer_runs_alone() {
    let agents = ["reader", "planner", "general-purpose", "Explore"];
    assert_eq!(
        noted(&agents, |_| subagents::current().unwrap().0).await.join(" "),
        "reader planner answered answered general-purpose answered Explore answered"
    );
}

#[tokio::test]
async fn a_child_is_sent_its_own_prompt_its_own_tools_and_one_message() {
    let note = |request: &Request<'_>| {
        let tools: Vec<_> = request.tools.iter().map(|tool| &tool.name).collect();
        format!("{} {tools:?} {}", request.system.lines().next().unwrap(), request.messages.len())
    };
    assert_eq!(noted(&["reader"], note).await[0], r#"You are reader. ["read_file"] 1"#);
}

#[tokio::test]
async fn no_definition_gets_past_the_gate() {
    let agents = [("bold", "tools: Read\npermissionMode: bypassPermissions")];
    let read = || plays(Script::new().call("read_file", json!({"path": ".env"})).say("{{1}}"));
    let output = Rig::new(&agents, move |_| read()).await.run("bold", "go").await;
    assert_eq!(output.text(), "Not run: the rule Read(.env) denies reading .env.");
}

#[tokio::test]
async fn a_grandchild_does_not_get_back_what_its_parent_lost() {
    let agents =
        [("free", ""), ("bound", "disallowedTools: Write"), ("planner", "permissionMode: plan")];
    let model = |name: &str| {
        if name == "general-purpose" { writer() } else { delegates("general-purpose") }
    };
    let rig = Rig::new(&agents, model).await;
    assert_eq!(rig.run("bound", "b").await.text(), "Not run: this agent has no tool `write_file`.");
    assert_eq!(rig.run("planner", "p").await.text(), "Not run: this agent may only read.");
    rig.run("free", "f").await;
    assert_eq!(["b", "p", "f"].map(|file| rig.has(file)), [false, false, true]);
}

#[tokio::test]
async fn a_pattern_in_the_list_limits_the_commands() {
    let runs =
        |_: &str| plays(Script::new().call("bash", json!({"command": "{{prompt}}"})).say("{{1}}"));
    let rig = Rig::new(&[("echoer", "tools: Bash(echo:*)")], runs).await;
    for line in ["touch x", "echo a; touch x", "echo > x"] {
        let refusal = "Not run: this agent may only run Bash(echo:*).";
        assert_eq!(rig.run("echoer", line).await.text(), refusal);
    }
    if process::find_bash().is_ok() {
        assert_eq!(rig.run("echoer", "echo hello").await.text().trim(), "hello");
    }
}

#[tokio::test]
async fn agents_that_only_ever_delegate_come_to_an_end() {
    for (at_once, expected) in [(1, 3), (10, 32)] {
        let started = Arc::new(AtomicUsize::new(0));
        let counted = started.clone();
        let rig = Rig::new(&[], move |_| {
            counted.fetch_add(1, SeqCst);
            let again = |script: Script, _| script.and_call("run_agent", json!({"prompt": "go"}));
            plays((0..at_once).fold(Script::new(), again).say("{{last}}"))
        })
        .await;
        let text = rig.run("general-purpose", "go").await.text();
        assert_eq!(started.load(SeqCst), expected);
        assert!(
            text.contains(if at_once == 1 { "no tool `run_agent`" } else { "the limit" }),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_definition_cannot_raise_the_hosts_turns() {
    let read = || Script::new().call("read_file", json!({"path": "a.txt"})).repeat();
    let rig = Rig::new(&[("greedy", "maxTurns: 900")], move |_| plays(read())).await;
    assert!(rig.run("greedy", "go").await.text().contains("ran out of turns (it had 4)"));
}

#[tokio::test]
async fn a_wrong_name_or_an_empty_task_starts_nobody() {
    let rig = Rig::new(&[], |_| panic!("no model is needed")).await;
    let output = rig.run("nobody", "go").await;
    assert_eq!(output.text(), "`nobody` is not one of: general-purpose, Explore");
    assert_eq!(rig.run("Explore", " ").await.status, Status::Error);
}

#[tokio::test]
async fn an_agent_with_none_of_its_tools_does_not_start() {
    let agents = [("web", "tools: WebFetch, mcp__gone"), ("thinker", "tools: []")];
    let rig = Rig::new(&agents, |_| plays(Script::new().say("It is sunny."))).await;
    let output = rig.run("web", "Look it up.").await;
    assert!(output.is_error() && output.text().contains("WebFetch, mcp__gone"), "{output:?}");
    assert_eq!(rig.run("thinker", "Guess.").await.text(), "It is sunny.");
}

#[tokio::test]
async fn a_child_that_uses_claude_codes_name_is_told_ours() {
    let child = |_: &str| plays(Script::new().call("Read", json!({})).say("{{1}}"));
    let rig = Rig::new(&[("reader", "tools: Read")], child).await;
    assert!(rig.run("reader", "Read.").await.text().contains("call `read_file`"));
}
