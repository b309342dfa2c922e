//! Checkpoints that only the exercises need.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyhow::{Result, ensure};
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Output, ToolCall, ToolSpec};
use s01_loop::{OUTPUT_LIMIT, Toolbox};
use s02_tools::{Batch, Change, Dispatch, Effect, Pool, Tool};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::{Project, batch::Patience, call};

struct Build;

#[async_trait]
impl Tool for Build {
    type Args = Value;

    fn name(&self) -> &str {
        "build"
    }

    fn description(&self) -> &str {
        "Fails after a long log."
    }

    fn effect(&self, _: &Value) -> Effect {
        Effect::None
    }

    async fn run(&self, _: Value) -> Result<Output> {
        Ok(Output::error(format!(
            "$ make\n{}error: no such header",
            "0123456789\n".repeat(OUTPUT_LIMIT)
        )))
    }
}

#[tokio::test]
async fn a_long_log_keeps_both_ends() {
    let text = Pool::default().with(Build).unwrap().run(&call("build", json!({}))).await.text();
    // The log's own lines are digits. Any words among them are a notice, in whatever wording.
    let mut lines: Vec<_> = (text.lines().filter(|line| !line.is_empty()))
        .skip_while(|line| line.starts_with("[The whole output"))
        .map(|line| match line {
            "$ make" | "error: no such header" => line,
            _ if line.contains(char::is_alphabetic) => "(a notice that text is left out here)",
            _ => "(many lines of the log)",
        })
        .collect();
    lines.dedup();
    assert_snapshot!(lines.join("\n"));
    assert!(text.len() <= OUTPUT_LIMIT, "{} bytes is over the limit of {OUTPUT_LIMIT}", text.len());
}

#[tokio::test]
async fn an_edit_counts_in_bytes() {
    let project = Project::new(&[("a.txt", "thé, café, été")]);
    let mut text = "a.txt: thé, café, été\n".to_owned();
    for old in ["été", "é,"] {
        let edit = call("edit_file", json!({"path": "a.txt", "old_text": old, "new_text": "tea"}));
        let status = project.pool.run(&edit).await.status;
        let now = std::fs::read_to_string(project.scratch.path().join("a.txt")).unwrap();
        text += &format!("replace {old:?} with \"tea\": {status}\na.txt: {now}\n");
    }
    assert_snapshot!(text);
}

#[test]
fn an_edit_states_its_effect() {
    let project = Project::new(&[]);
    let mut text = String::new();
    for (path, old, new) in [("a.txt", "41", "42"), ("notes.md", "heron", "pelican")] {
        let edit = call("edit_file", json!({"path": path, "old_text": old, "new_text": new}));
        text += &match project.pool.effect(&edit).unwrap() {
            Effect::Write { path, change: Change::Part { old, new } } => {
                match path.strip_prefix(project.scratch.path()) {
                    Ok(inside) => {
                        format!("writes <workspace>/{}: {old} becomes {new}\n", inside.display())
                    }
                    Err(_) => format!("writes {}: {old} becomes {new}\n", path.display()),
                }
            }
            other => format!("{other:?}\n"),
        };
    }
    assert_snapshot!(text);

    #[cfg(unix)]
    {
        let link = project.scratch.path().join("link.txt");
        std::os::unix::fs::symlink("a.txt", &link).unwrap();
        let edit = call("edit_file", json!({"path": "link.txt", "old_text": "1", "new_text": "2"}));
        let effect = project.pool.effect(&edit).unwrap();
        assert!(
            matches!(effect, Effect::Write { path, .. } if path == link),
            "the link was followed"
        );
    }
}

/// Answers with the call's name, and how many calls had started and not yet ended when it began.
#[derive(Default)]
struct Crowd(AtomicUsize, Patience);

#[async_trait]
impl Dispatch for Crowd {
    async fn list(&self) -> Vec<ToolSpec> {
        Vec::new()
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.1.spend(call);
        ensure!(call.name != "made-up", "there is no such tool");
        Ok(Effect::None)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        let others = self.0.fetch_add(1, SeqCst);
        for _ in 0..call.arguments.as_u64().unwrap() {
            tokio::task::yield_now().await;
        }
        self.0.fetch_sub(1, SeqCst);
        Output::ok(format!("{} (joined {others} running)", call.name))
    }
}

async fn run(calls: &[ToolCall]) -> Vec<String> {
    let results = Batch::new(Crowd::default()).run(calls, &CancellationToken::new()).await;
    results.iter().map(|result| result.output.text()).collect()
}

#[tokio::test]
async fn groups_have_limits() {
    let turn = |names: &[&str]| names.iter().map(|name| call(name, json!(1))).collect::<Vec<_>>();
    let unknown = run(&turn(&["read", "made-up", "read", "read"])).await.join("\n");
    let many = run(&turn(&["read"; 18])).await[14..].join("\n");
    assert_snapshot!(format!(
        "a call whose effect is an error runs alone:\n{unknown}\n\nthe last four of 18 reads:\n{many}"
    ));
}

#[tokio::test]
async fn results_keep_the_order_of_the_calls() {
    let calls = [call("slow", json!(9)), call("quick", json!(1)), call("middling", json!(4))];
    let results = calls.iter().zip(run(&calls).await);
    assert_snapshot!(
        results
            .map(|(call, result)| format!("asked for {}, got {result}\n", call.name))
            .collect::<String>()
    );
}
