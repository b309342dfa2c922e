use insta::assert_snapshot;
use serde_json::json;
use testing::Program;

fn program() -> Program {
    Program::new(env!("CARGO_BIN_EXE_compaction"))
}

/// One that reads `log.txt` twice, and whose window holds it once.
fn reader() -> Program {
    let read = json!({"calls": [{"name": "read_file", "arguments": {"path": "log.txt"}}]});
    let summary = json!({"when": "You summarise", "say": "I read log.txt twice."});
    let turns = json!([summary, read, read, {"say": "Read."}, {"say": "{{prompt}}"}]);
    let script = json!({"in_order": true, "window": 2000, "turns": turns});
    program().file("script.json", script.to_string()).file("log.txt", "all is well\n".repeat(280))
}

#[test]
fn demo() {
    let program = program();
    assert_snapshot!(program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(program().run(&["payoff"]));
}

#[test]
fn a_chat_learns_the_window_and_compacts_on_request() {
    let lines = "/compact\nRead the log twice.\n/compact the log\n/help\nHello\n";
    assert_snapshot!(reader().run_with_input(&["chat", "--model", "script:script.json"], lines));
}

#[test]
fn a_window_that_cannot_work_is_named() {
    let ask = |window| {
        reader().run(&["ask", "Hello", "--model", "script:script.json", "--context-window", window])
    };
    assert_snapshot!(format!("{}\n{}", ask("100"), ask("0")));
}
