use insta::assert_snapshot;
use models::Status;
use s01_loop::OUTPUT_LIMIT;
use serde_json::json;
use testing::{eventually, is_alive};

use crate::{Project, call};

#[tokio::test]
async fn the_model_learns_how_a_command_ended() {
    let bash = |command| call("bash", json!({"command": command}));
    let calls = [
        bash("echo out; echo err >&2; cat a.txt"),
        bash("echo so far so good; exit 3"),
        bash("cat"),
        call("bash", json!({"command": "sleep 999", "timeout_secs": 1})),
    ];
    assert_snapshot!(Project::new(&[("a.txt", "here")]).transcript(&calls).await);
}

#[tokio::test]
async fn a_long_log_keeps_the_error_at_its_end() {
    let command = "echo first; head -c 3000000 /dev/zero | tr '\\0' x; echo FAILED; exit 2";
    let output = Project::new(&[]).run("bash", json!({"command": command})).await;
    let text = output.text();
    assert_eq!(output.status, Status::Error);
    assert!(text.len() <= OUTPUT_LIMIT);
    assert!(text.starts_with("first\n") && text.ends_with("FAILED\n[Exit status 2.]"));
}

#[tokio::test]
async fn it_returns_when_the_command_does_and_leaves_nothing_running() {
    let output = Project::new(&[]).run("bash", json!({"command": "sleep 999 & echo $!"})).await;
    assert_eq!(output.status, Status::Ok);
    let pid = output.text().trim().parse().unwrap();
    eventually("the background job is gone", || !is_alive(pid));
}
