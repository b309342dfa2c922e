//! The binary, as a user runs it.

use insta::assert_snapshot;

use crate::program;

#[test]
fn demo() {
    assert_snapshot!(program().run(&[]));
}

#[test]
fn payoff() {
    assert_snapshot!(program().run(&["payoff"]));
}

#[test]
fn a_new_note_is_logged_where_logs_go() {
    let note = r#"{"title": "Mint", "text": "Six minutes."}"#;
    let ran = program().run(&[
        "check",
        "notes",
        "add_note",
        note,
        "--mcp-config=bugs.json",
        "--allow=mcp__notes",
    ]);
    // The sizes of the tools are no part of this.
    let after_the_sizes = ran.stdout.split_once("in all").map_or(&*ran.stdout, |(_, rest)| rest);
    assert_snapshot!(after_the_sizes.trim());
}

#[test]
fn it_is_still_a_host() {
    let program = program().file("notes/Mint.md", "Six minutes.");
    let entry = r#"{"mcpServers": {"n": {"command": "${AGENT_EXE}", "args": ["serve", "notes"]}}}"#;
    let call = [
        "call",
        "mcp__n__read_note",
        r#"{"title": "Mint"}"#,
        "--mcp-config=n.json",
        "--allow=mcp__n",
    ];
    let ran = program.file("n.json", entry).run(&call);
    assert!(ran.code == 0 && ran.stdout.contains("Six minutes."), "{ran}");
}

#[test]
fn a_command_that_cannot_obey_the_gates_flags_refuses_them() {
    for command in [&["serve", "notes"][..], &["payoff"], &[]] {
        let ran = program().run(&[command, &["--deny", "Bash"]].concat());
        assert!(ran.code == 2 && ran.stderr.contains("would not hold"), "{ran}");
    }
}
