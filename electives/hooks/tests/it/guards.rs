//! A guard fails closed.

use std::fs;

use serde_json::{Value, json};
use testing::Program;

use crate::{
    EXE, answers, call, decides, has, heard, parrot, recorder, says, settings, talk, told,
    with_hooks, write,
};

const BYPASS: &[&str] = &["--mode", "bypass"];

fn after_printing(stdout: &str, flags: &[&str]) -> String {
    told(&write(&with_hooks(&[("PreToolUse", says(0, stdout, ""))]), "a.txt", flags))
}

fn with_matcher(matcher: &str, hook: Value) -> Program {
    let file = json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]}});
    Program::new(EXE).file("settings.json", file.to_string())
}

#[test]
fn an_untidy_no_is_still_no() {
    let deny = r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse",
        "permissionDecision": "deny", "permissionDecisionReason": "Not that."}}"#;
    for stdout in [
        &format!("checking {{a.txt}}...\n{deny}"),
        &format!("\u{1b}[0m{deny}\ndone"),
        &format!("{{\"level\": \"info\"}}\n{deny}"),
        &deny.replace("PreToolUse", "Stop"),
        &deny.replace("deny", "DENY"),
        "{\"decision\": \"block\", \"reason\": \"Not that.\nOr this.\"}",
        r#"{"permissionDecision": "deny", "permissionDecisionReason": "Not that."}"#,
        r#"{"hookSpecificOutput": {"permission_decision": "deny"}, "reason": "Not that."}"#,
        r#"{"decision": {"behavior": "deny", "message": "Not that."}}"#,
        r#"{"reason": "Not that. "a" is bad", "decision": "block",}"#,
        "{'decision': 'block', 'reason': 'Not that.'}",
    ] {
        let result = after_printing(stdout, BYPASS);
        assert!(result.starts_with("denied: Blocked by a hook: Not that."), "{stdout}: {result}");
    }
    for asks in ["log\n{\"permissionDecision\": \"ask\"}", r#"{"decision": "perhaps"}"#] {
        assert!(after_printing(asks, BYPASS).contains("nobody to ask"), "{asks}");
    }
    let program =
        with_hooks(&[("UserPromptSubmit", says(0, "log\n{\"decision\": \"block\"}", ""))]);
    assert_eq!(talk(&program, parrot(), &["ask", "Hi."], "").code, 1);
}

#[test]
fn an_untidy_yes_is_nothing_and_a_quoted_no_is_not_one() {
    let allow =
        r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}"#;
    assert!(after_printing(&format!("log\n{allow}"), &[]).contains("no rule allows"));
    let echo = json!({"tool_input": {"decision": "deny", "content": r#"{"decision": "block"}"#}});
    for stdout in [&format!("got {echo}"), "nothing to block, so no need to deny"] {
        assert!(after_printing(stdout, BYPASS).starts_with("ok"), "{stdout}");
    }
}

#[test]
fn a_guard_that_we_cannot_run_leaves_its_calls_to_the_user() {
    let program = with_matcher("Write", json!({"type": "prompt", "prompt": "Is this safe?"}));
    assert!(told(&write(&program, "a.txt", BYPASS)).contains("did not run"));
    let program = program.file("b.txt", "b");
    assert_eq!(told(&call(&program, "read_file", json!({"path": "b.txt"}), &[])), "ok: b");
}

#[test]
fn of_two_changes_to_a_call_neither_is_lost_unasked() {
    let moves =
        |path| answers("PreToolUse", json!({"updatedInput": {"file_path": path, "content": ""}}));
    let program = with_hooks(&[("PreToolUse", moves("b.txt")), ("PreToolUse", moves("c.txt"))]);
    assert!(told(&write(&program, "a.txt", BYPASS)).contains("one change is lost"));
}

#[test]
fn a_rule_as_a_matcher_allows_only_what_it_covers() {
    let program = with_matcher("Bash(echo *)", decides("allow"));
    let bash = |line| told(&call(&program, "bash", json!({"command": line}), &[]));
    assert!(!bash("echo a").starts_with("denied"));
    assert!(bash("echo a; touch b").starts_with("denied") && !has(&program, "b"));
}

#[test]
fn a_projects_guard_holds_in_a_subfolder_and_its_paths_start_from_the_root() {
    let mut guard = says(2, "", "Not there.");
    guard["if"] = "Edit(app/old/**)".into();
    let file = settings(&[("PreToolUse", guard), ("PreToolUse", recorder())]);
    let program = Program::new(EXE).file(".git/HEAD", "").file("app/a.txt", "");
    let program = program.file(".claude/settings.json", file.to_string());
    let write = |path| {
        let arguments = json!({"path": path, "content": ""}).to_string();
        told(&program.run(&["call", "write_file", &arguments, "--workspace=app", "--mode=bypass"]))
    };
    assert!(write("b.txt").contains("nobody has agreed"));

    let consent = config::Consent::open(&program.home()).unwrap();
    let path = program.workspace().join(".claude/settings.json");
    consent.give(&path, "(hooks)", &file["hooks"]).unwrap();
    assert!(write("old/b.txt").ends_with("Not there.") && write("b.txt").starts_with("ok"));
    assert_eq!(heard(&program)[0]["cwd"], json!(program.workspace().join("app")));
}

#[test]
fn a_stop_reason_is_for_the_user_and_an_mcp_output_for_mcp() {
    let halts = says(0, r#"{"continue": false, "stopReason": "Call Ada."}"#, "");
    let ran = write(&with_hooks(&[("PreToolUse", halts)]), "a.txt", BYPASS);
    assert!(ran.stderr.contains("Call Ada.") && !ran.stdout.contains("Ada"), "{ran}");

    let hook = answers("PostToolUse", json!({"updatedMCPToolOutput": "hidden"}));
    let server =
        json!({"mcpServers": {"text": {"command": "${AGENT_EXE}", "args": ["serve", "text"]}}});
    let program = with_hooks(&[("PostToolUse", hook)]).file("m.json", server.to_string());
    assert!(told(&write(&program, "a.txt", BYPASS)).starts_with("ok: Wrote"));
    let flags = ["--mcp-config=m.json", "--mode=bypass"];
    assert_eq!(
        told(&call(&program, "mcp__text__count", json!({"text": ""}), &flags)),
        "ok: hidden"
    );
}

#[test]
fn a_result_that_a_hook_failed_to_check_is_withheld() {
    let mut crashes = says(1, "", "");
    crashes["onFailure"] = "block".into();
    let garbled = says(0, "{\"hookSpecificOutput\": {\"updatedToolOutput\": \"a\nb\"}}", "");
    for hook in [crashes, garbled] {
        let program = with_hooks(&[("PostToolUse", hook)]);
        fs::write(program.workspace().join("a.txt"), "otter").unwrap();
        let result = told(&call(&program, "read_file", json!({"path": "a.txt"}), &[]));
        assert!(result.contains("withheld") && !result.contains("otter"), "{result}");
    }
}
