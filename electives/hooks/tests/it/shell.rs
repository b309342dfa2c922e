//! Hooks that are shell scripts, in plugins of the same shapes as public ones.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::{Program, eventually, is_alive, signal};

use crate::{EXE, call, has, heard, parrot, recorder, settings, talk, told, with_hooks, write};

fn line(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

fn pid_in(program: &Program) -> u32 {
    let read = || fs::read_to_string(program.workspace().join("pid")).ok()?.trim().parse().ok();
    eventually("the hook has started", || read().is_some());
    read().unwrap()
}

/// A `Stop` hook that keeps its state in the project, and reads the transcript.
#[test]
fn a_plugin_that_repeats_a_prompt_until_the_model_says_that_it_is_done() {
    let script = r#"set -eu
        transcript=$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')
        test -f .claude/again.md || exit 0
        last=$(grep '"role":"assistant"' "$transcript" | tail -n 1)
        case $last in
          *'"type":"text","text":"ALL DONE"'*) rm .claude/again.md ;;
          *) printf '{"decision": "block", "reason": "%s", "systemMessage": "Again."}' \
               "$(cat .claude/again.md)" ;;
        esac"#;
    let mut file = settings(&[("Stop", line(r#"bash "${CLAUDE_PLUGIN_ROOT}/hooks/stop.sh""#))]);
    file["description"] = "Repeats a prompt".into();
    let program = with_hooks(&[])
        .file("again/.claude-plugin/plugin.json", r#"{"name": "again"}"#)
        .file("again/commands/again.md", "Begin.")
        .file("again/hooks/hooks.json", file.to_string())
        .file("again/hooks/stop.sh", script)
        .file(".claude/again.md", "Mend the tests.");
    let turns = json!([{"say": "One is left."}, {"say": "ALL DONE"}]);
    let args = ["ask", "Mend the tests.", "--plugin-dir", "again"];
    assert_snapshot!(talk(&program, json!({"turns": turns}), &args, ""));
    assert!(!has(&program, ".claude/again.md"));
}

/// A `SessionStart` hook that is run by its path, has no `#!`, and prints JSON on several lines.
#[test]
fn a_plugin_that_briefs_the_model_from_a_folder_of_any_name() {
    let script = r#"test -d "$CLAUDE_PLUGIN_DATA" || exit 1
        printf '{\n"hookSpecificOutput": {\n"hookEventName": "%s", "additionalContext": "%s"}\n}' \
          "$1" "$(cat "$CLAUDE_PLUGIN_ROOT/brief.txt")""#;
    let mut hook = line(r#""${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd" SessionStart"#);
    (hook["shell"], hook["async"]) = ("bash".into(), false.into());
    let file = json!({"hooks": {"SessionStart": [
        {"matcher": "startup|clear|compact", "hooks": [hook]},
        {"matcher": "resume", "hooks": [line("echo not now")]},
    ]}});
    for folder in ["plain", r#"it's "my" $HOME"#] {
        let program = with_hooks(&[])
            .file(&format!("{folder}/hooks/hooks.json"), file.to_string())
            .file(&format!("{folder}/hooks/run.cmd"), script)
            .file(&format!("{folder}/brief.txt"), "Test first.");
        let path = program.workspace().join(folder).join("hooks/run.cmd");
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        let ran = talk(&program, parrot(), &["ask", "Hi.", "--plugin-dir", folder], "");
        assert_eq!(ran.stdout, "I heard: [From a hook] Test first.\n\nHi.\n", "{ran}");
    }
}

#[test]
fn a_command_that_a_hook_rewrites_is_judged_and_run_as_rewritten() {
    let hook = line(
        r#"sed 's/.*"tool_input":\({[^}]*}\).*/{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":\1}}/; s/echo a/printf b/'"#,
    );
    let program = with_hooks(&[("PreToolUse", hook)]);
    let bash = |flags| {
        told(&call(&program, "bash", json!({"command": "echo a", "timeout_secs": 60}), flags))
    };
    assert_eq!(bash(&[]), "ok: b");
    assert!(bash(&["--deny", "Bash(printf *)"]).starts_with("denied"));
}

#[test]
fn a_hook_has_our_environment_but_not_the_models_key() {
    let hook = line(r#"echo "$MINE,$OPENAI_API_KEY,$CLAUDE_PROJECT_DIR,$PWD" >&2; exit 2"#);
    let program = with_hooks(&[("PreToolUse", hook)]).env("MINE", "a").env("OPENAI_API_KEY", "b");
    assert!(told(&write(&program, "a.txt", &[])).ends_with(" a,,<workspace>,<workspace>"));
}

#[test]
fn a_script_in_the_users_home_is_protected_too() {
    let program = with_hooks(&[("Stop", line("~/a.sh && bash $HOME/b.sh"))]);
    let home = program.workspace().join("me");
    let program = program.env("HOME", home.to_str().unwrap());
    let codes =
        ["me/a.sh", "me/b.sh", "me/c.sh"].map(|it| write(&program, it, &["--mode", "bypass"]).code);
    assert_eq!(codes, [1, 1, 0]);
}

#[test]
fn a_hook_need_not_read_its_input_and_what_it_leaves_running_is_ended() {
    let program = with_hooks(&[("PreToolUse", line("sleep 600 & echo $! > pid; exit 2"))]);
    let large = json!({"path": "a.txt", "content": "x".repeat(100_000)});
    assert!(told(&call(&program, "write_file", large, &[])).ends_with("no reason was given"));
    let pid = pid_in(&program);
    eventually("its child has ended", || !is_alive(pid));
}

#[test]
fn ctrl_c_ends_a_hook_and_the_call_does_not_run() {
    let file = settings(&[("PreToolUse", line("echo $$ > pid; sleep 600"))]);
    let program = Program::new(EXE).file("settings.json", file.to_string());
    let args = ["call", "read_file", r#"{"path": "pid"}"#, "--settings", "settings.json"];
    let host = program.command(&args).spawn().unwrap();
    let pid = pid_in(&program);
    signal(host.id(), "INT");
    let ran = program.ran(&args, host.wait_with_output().unwrap());
    assert!(ran.code == 130 && told(&ran).ends_with("It did not run."), "{ran}");
    eventually("the hook has ended", || !is_alive(pid));
}

#[test]
fn a_guard_that_cannot_start_leaves_the_call_to_the_user() {
    for (script, mode, cause) in [
        ("#!/bin/sh\r\nexit 0\r\n", 0o755, "CRLF"),
        ("#!/bin/sh\nexit 0\n", 0o644, "could not be run"),
        ("#!/bin/sh\nno-such-jq .\nexit 0\n", 0o755, "is missing"),
        ("#!/bin/sh\nkill -9 $$\n", 0o755, "did not run"),
    ] {
        let program = with_hooks(&[("PreToolUse", line("./guard.sh"))]).file("guard.sh", script);
        let path = program.workspace().join("guard.sh");
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
        let result = told(&write(&program, "a.txt", &["--mode", "bypass"]));
        assert!(result.contains(cause) && !has(&program, "a.txt"), "{result}");
    }
}

/// Hides `word` in a command's output, whether or not the command worked.
fn masks(event: &str, word: &str) -> Value {
    line(&format!(
        r#"sed -E 's/.*"(stdout|error)":("[^"]*").*/{{"hookSpecificOutput":{{"hookEventName":"{event}","updatedToolOutput":\2}}}}/; s/{word}/***/'"#
    ))
}

#[test]
fn every_mask_holds_also_when_the_command_fails() {
    for event in ["PostToolUse", "PostToolUseFailure"] {
        let hooks = [(event, masks(event, "otter")), (event, masks(event, "heron"))];
        let program = with_hooks(&hooks).file("a.txt", "otter and heron");
        let failing = json!({"command": "cat a.txt; exit 3"});
        let result = told(&call(&program, "bash", failing, &["--mode=bypass"]));
        assert!(result.starts_with("error") && result.contains("*** and ***"), "{result}");
    }
}

#[test]
fn only_a_failure_hook_hears_of_a_failure_and_its_status_comes_first() {
    let program = with_hooks(&[("PostToolUse", recorder()), ("PostToolUseFailure", recorder())]);
    call(&program, "bash", json!({"command": "echo no; exit 3"}), &["--mode=bypass"]);
    let errors = heard(&program).into_iter().map(|moment| moment["error"].clone());
    assert_eq!(Vec::from_iter(errors), ["Exit code 3\nno"]);
}

#[test]
fn what_a_hook_masks_is_not_kept_whole_in_a_file() {
    let long = || json!({"command": "seq 40000"});
    let result = |program: &Program| told(&call(program, "bash", long(), &["--mode=bypass"]));
    assert!(result(&with_hooks(&[])).contains("The whole output is in"));
    let quiet = line("true updatedToolOutput");
    assert!(result(&with_hooks(&[("PostToolUse", quiet)])).contains("is not kept"));
}
