//! The exam's own edges. `.ci/exam` takes right and wrong answers through its stages.

use serde_json::{Value, json};
use testing::Program;

const EXAM: &str = env!("CARGO_BIN_EXE_exam");

fn exam() -> Program {
    Program::new(EXAM).env("COURSE_TEST_TIMEOUT", "300")
}

#[test]
fn a_program_that_asks_no_model_fails_every_stage() {
    // Any program would do that prints something and exits with 0.
    let ran = exam().run(&["--json", "--", EXAM, "--help"]);
    assert_eq!(ran.code, 1, "{ran}");
    let rows: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        Value::from_iter(rows.iter().map(|row| row["stage"].clone())),
        json!([1, 2, 3, 4, 5, 6, 7, 8])
    );
    for row in rows {
        assert_eq!(row["passed"], false);
        let reason = row["reason"].as_str().unwrap();
        for part in ["Expected a request", "Your stdout:", "Read: docs/exam.md"] {
            assert!(reason.contains(part), "{reason}");
        }
    }
}

#[test]
fn one_stage_can_be_taken_alone() {
    let ran = exam().run(&["--stage", "6", "--", EXAM, "--help"]);
    assert!(
        ran.stdout.starts_with("6. one-server") && ran.stdout.ends_with("0 of 1 passed.\n"),
        "{ran}"
    );
}

#[test]
fn a_program_that_is_not_there_is_an_error_and_no_grade() {
    let ran = exam().run(&["--json", "--", "./no-such-agent"]);
    assert!(ran.code == 2 && ran.stdout.is_empty(), "{ran}");
    assert!(ran.stderr.contains("`./no-such-agent` was not found"), "{ran}");
}

#[test]
fn a_server_serves_both_eras_and_tells_a_client_of_neither_what_to_do() {
    let tool =
        json!({"name": "t", "description": "", "argument": "a", "text": "", "is_error": false});
    let server = json!({"name": "s", "ticket": "x", "pages": [[tool]]});
    let exam = exam().file("s.json", server.to_string()).env("EXAM_TICKET", "x");
    let modern = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list", "params": modern}),
        json!({"jsonrpc": "2.0", "id": 3, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 4, "method": "tools/list"}),
    ];
    let input = messages.map(|message| format!("{message}\n")).concat();
    let ran = exam.run_with_input(&["--serve", "s.json"], &input);
    let replies: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert!(
        replies[0]["error"]["message"].to_string().contains("first send `initialize`"),
        "{ran}"
    );
    assert_eq!(replies[1]["result"]["resultType"], "complete");
    assert_eq!(replies[2]["result"]["protocolVersion"], "2025-06-18");
    assert_eq!(replies[3]["result"]["tools"][0]["name"], "t");
}
