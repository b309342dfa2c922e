//! A flag of the gate holds for every command that accepts it.

use serde_json::{Value, json};
use testing::Program;

use crate::{EXE, s19_with, with_servers};

/// Calls a tool of `serve files FLAGS`, from a host that itself stops nothing.
fn call(flags: &str, tool: &str, arguments: Value) -> (bool, Program) {
    let program = s19_with(&[("s", &format!("files {flags}"))])
        .file("a.txt", "old")
        .file("sub/.env", "swordfish")
        .file("rules.json", r#"{"permissions": {"deny": ["Edit(a.txt)"]}}"#);
    let (tool, arguments) = (format!("mcp__s__{tool}"), arguments.to_string());
    let ran = program.run(&with_servers(&["call", &tool, &arguments]));
    assert!(ran.code == 0 || ran.stdout.contains("Not run: "), "{ran}");
    (ran.code == 0, program)
}

#[test]
fn a_bundled_server_obeys_the_flags_and_stops_nothing_else() {
    for (flags, writes) in [
        ("--mode plan", false),
        ("--mode default", false),
        ("--deny Edit(a.txt)", false),
        ("--ask write_file", false),
        ("--deny mcp__files", false),
        ("--settings rules.json", false),
        ("--deny Edit(b.txt)", true),
        ("--mode default --allow Edit(a.txt)", true),
        ("--allow Bash", true),
    ] {
        let (ok, program) = call(flags, "write_file", json!({"path": "a.txt", "content": "new"}));
        let text = std::fs::read_to_string(program.workspace().join("a.txt")).unwrap();
        assert_eq!((ok, text == "new"), (writes, writes), "{flags}");
    }
    assert!(call("--mode plan", "read_file", json!({"path": "a.txt"})).0);
    assert!(!call("--deny Read(.env)", "search_files", json!({"text": "sword"})).0);
}

#[test]
fn a_command_that_cannot_obey_the_flags_refuses_them() {
    for command in [&["serve", "faulty"][..], &["payoff"], &[]] {
        let ran = Program::new(EXE).run(&[command, &["--deny", "Bash"]].concat());
        assert!(ran.code == 2 && ran.stderr.contains("would not hold"), "{ran}");
    }
}
