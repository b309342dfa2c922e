use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{
    EXE, answers, bundled, call, decides, has, heard, recorder, says, talk, told, with_hooks, write,
};

const BYPASS: &[&str] = &["--mode", "bypass"];

#[test]
fn no_hook_beats_a_stricter_rule() {
    let cases: [(&[&str], &str, &[&str]); 11] = [
        (&[], "a.txt", &[]),
        (&["allow"], "a.txt", &[]),
        (&["allow"], "a.txt", &["--deny", "Edit(a.txt)"]),
        (&["allow"], "a.txt", &["--ask", "Edit(a.txt)"]),
        (&["allow"], "a.txt", &["--mode", "plan"]),
        (&["allow"], "settings.json", BYPASS),
        (&["ask"], "a.txt", &["--allow", "Edit"]),
        (&["ask"], "a.txt", &["--deny", "Edit"]),
        (&["defer"], "a.txt", BYPASS),
        (&["ask", "allow"], "a.txt", BYPASS),
        (&["allow", "deny", "ask"], "a.txt", BYPASS),
    ];
    let mut text = String::new();
    for (decisions, path, flags) in cases {
        let hooks: Vec<_> = decisions.iter().map(|it| ("PreToolUse", decides(it))).collect();
        let result = told(&write(&with_hooks(&hooks), path, flags));
        let result = result.split(", and there is nobody").next().unwrap();
        text += &format!("hooks say {decisions:?}, flags are {flags:?}\n    {result}\n");
    }
    assert_snapshot!(text);
}

#[test]
fn an_allow_lasts_for_one_call_and_is_for_what_the_hook_saw() {
    let mut only_a = decides("allow");
    only_a["if"] = "Edit(a.txt)".into();
    let program = with_hooks(&[("PreToolUse", only_a)]);
    let writes = |path| json!({"calls": [{"name": "write_file", "arguments": {"path": path, "content": "x"}}]});
    let script =
        json!({"turns": [writes("a.txt"), writes("b.txt"), {"say": "{{1.status}} {{2.status}}"}]});
    assert_eq!(talk(&program, script, &["ask", "Go."], "").stdout, "ok error\n");

    let moves =
        answers("PreToolUse", json!({"updatedInput": {"file_path": "b.txt", "content": ""}}));
    let program = with_hooks(&[("PreToolUse", decides("allow")), ("PreToolUse", moves)]);
    assert!(told(&write(&program, "a.txt", &[])).contains("no rule allows writing b.txt"));
}

#[test]
fn a_hook_reads_our_tools_under_claude_codes_names() {
    let events = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];
    let program = with_hooks(&events.map(|event| (event, recorder())));
    let flags = ["--mode", "acceptEdits"];
    write(&program, "./a.txt", &flags);
    call(&program, "edit_file", json!({"path": "a.txt", "old_text": "h", "new_text": "j"}), &flags);
    call(&program, "read_file", json!({"path": "sub/../a.txt", "limit": 1}), &flags);
    call(&program, "edit_file", json!({"path": "a.txt", "old_text": "", "new_text": ""}), &flags);
    call(&program, "bash", json!({"command": "cargo test", "timeout_secs": 5}), &flags);
    call(&program, "no_such_tool", json!({}), &flags);

    let mut text = String::new();
    for mut moment in heard(&program) {
        let fields = moment.as_object_mut().unwrap();
        assert_eq!(fields.shift_remove("cwd").unwrap(), json!(program.workspace()));
        assert_eq!(fields.shift_remove("permission_mode").unwrap(), "acceptEdits");
        assert_eq!(fields.shift_remove("session_id").unwrap().as_str().unwrap().len(), 36);
        let transcript = fields.shift_remove("transcript_path").unwrap();
        assert!(!fs::exists(transcript.as_str().unwrap()).unwrap(), "it outlived the run");
        let path = json!(program.workspace().join("a.txt")).to_string();
        let moment = moment.to_string().replace(&path, r#""<workspace>/a.txt""#);
        text += &(terminal::pretty_json(&serde_json::from_str(&moment).unwrap()) + "\n");
    }
    assert_snapshot!(text);
}

#[test]
fn matchers_and_conditions_pick_calls() {
    let picks = [
        ("", None),
        ("Write", None),
        ("write", None),
        ("Edit|Write", None),
        ("Read, Bash", None),
        ("MultiEdit", None),
        ("read_file", None),
        (".*_file", None),
        ("^(Re|Ba)", None),
        ("mcp__text", None),
        ("mcp__text__.*", None),
        ("mcp__plugin_kit_text__count", None),
        ("BASH", None),
        ("^ba", None),
        ("Bash(git push *)", None),
        ("Bash(ls.*)|Edit(*.md)", None),
        ("Bash(Output)?", None),
        ("*", Some("READ(*.md)|Write(*.txt)")),
        ("*", Some("Edit(*.md)")),
        ("*", Some("Read(*.md)")),
        ("*", Some("Bash(git push *)")),
        ("*", Some("mcp__text")),
    ];
    let groups = picks.iter().enumerate().map(|(index, (matcher, only_if))| {
        let mut hook = says(2, "", &format!("<{index}>"));
        hook["if"] = json!(only_if);
        json!({"matcher": matcher, "hooks": [hook]})
    });
    let server = json!({"command": "${AGENT_EXE}", "args": ["serve", "text"]});
    let program = Program::new(EXE)
        .file("settings.json", json!({"hooks": {"PreToolUse": Vec::from_iter(groups)}}).to_string())
        .file("kit/.mcp.json", json!({"mcpServers": {"text": server}}).to_string());

    let mut text = String::new();
    for (tool, arguments) in [
        ("read_file", json!({"path": "a.md"})),
        ("write_file", json!({"path": "a.txt", "content": ""})),
        ("edit_file", json!({"path": "a.md", "old_text": "a", "new_text": "b"})),
        ("bash", json!({"command": "cat a.md > b.md"})),
        ("bash", json!({"command": "ls && git push origin"})),
        ("mcp__text__count", json!({"text": ""})),
    ] {
        let result = told(&call(&program, tool, arguments.clone(), &["--plugin-dir", "kit"]));
        let fired =
            picks.iter().enumerate().filter(|(index, _)| result.contains(&format!("<{index}>")));
        let fired = fired.map(|(_, (matcher, only_if))| match only_if {
            Some(rule) => format!("if {rule}"),
            None => format!("`{matcher}`"),
        });
        text += &format!("{tool} {arguments}\n    {}\n", Vec::from_iter(fired).join("  "));
    }
    assert_snapshot!(text);
}

#[test]
fn changed_input_comes_back_under_our_names() {
    let edit = |input: Value| {
        let hook = answers("PreToolUse", json!({"updatedInput": input}));
        let program = with_hooks(&[("PreToolUse", hook)]).file("a.txt", "one two");
        let asked = json!({"path": "a.txt", "old_text": "one", "new_text": "1"});
        let result = told(&call(&program, "edit_file", asked, BYPASS));
        (result, fs::read_to_string(program.workspace().join("a.txt")).unwrap())
    };
    let input = |all| json!({"file_path": "a.txt", "old_string": "two", "new_string": "2", "replace_all": all});
    assert_eq!(edit(input(false)), ("ok: Edited a.txt.".into(), "one 2".into()));
    for broken in [input(true), json!({"new_string": "2"})] {
        let (result, file) = edit(broken);
        assert!(
            result.starts_with("error: a hook changed this call") && file == "one two",
            "{result}"
        );
    }
}

#[test]
fn what_hooks_add_is_inside_the_result_for_every_vendor() {
    let program = with_hooks(&[
        ("PreToolUse", answers("PreToolUse", json!({"additionalContext": "before"}))),
        ("PostToolUse", says(2, "", "too late")),
        ("PostToolUseFailure", answers("PostToolUseFailure", json!({"additionalContext": "oh"}))),
    ]);
    let program = program.file("a.txt", "alpha");
    let read = |path| json!({"name": "read_file", "arguments": {"path": path}});
    // A scripted vendor refuses a history with anything between a call and its result.
    for vendor in ["anthropic", "openai", "gemini", "openai-responses"] {
        let turns = json!([{"calls": [read("a.txt"), read("b.txt")]}, {"say": "{{1}}\n{{2}}"}]);
        let ran = talk(&program, json!({"vendor": vendor, "turns": turns}), &["ask", "Go."], "");
        let note = |text| format!("\n[From a hook] before\n[From a hook] {text}\n");
        assert!(ran.stdout.starts_with(&format!("alpha{}", note("too late"))), "{ran}");
        assert!(ran.stdout.ends_with(&note("oh")), "{ran}");
    }
}

#[test]
fn a_hook_can_replace_a_result() {
    for shape in [
        json!("hidden"),
        json!({"stdout": "hidden", "stderr": ""}),
        json!({"type": "text", "file": {"content": "hidden"}}),
        json!([{"type": "text", "text": "hidden"}]),
    ] {
        let hook = answers("PostToolUse", json!({"updatedToolOutput": shape}));
        let program = with_hooks(&[("PostToolUse", hook)]).file("a.txt", "secret");
        assert_eq!(told(&call(&program, "read_file", json!({"path": "a.txt"}), &[])), "ok: hidden");
    }
}

#[test]
fn a_broken_hook_is_bounded_and_does_as_on_failure_says() {
    let mut hangs = bundled(&["hang"]);
    hangs["timeout"] = json!(0.2);
    let missing = json!({"type": "command", "command": "./missing", "args": []});
    let misnamed = answers("Stop", json!({"permissionDecision": "allow"}));
    let mut text = String::new();
    for mut hook in [hangs, bundled(&["flood"]), missing, says(1, "", "No such module."), misnamed]
    {
        let ran = write(&with_hooks(&[("PreToolUse", hook.clone())]), "a.txt", BYPASS);
        text += if told(&ran).contains("nobody to ask") { "asks: " } else { "runs: " };

        hook["onFailure"] = "continue".into();
        let program = with_hooks(&[("PreToolUse", hook.clone())]);
        let ran = write(&program, "a.txt", BYPASS);
        assert!(has(&program, "a.txt"), "{ran}");
        text += &format!("{}\n", ran.stderr.lines().find(|line| line.contains("warning")).unwrap());

        hook["onFailure"] = "block".into();
        let program = with_hooks(&[("PreToolUse", hook)]);
        let result = told(&write(&program, "a.txt", BYPASS));
        assert!(result.starts_with("denied") && !has(&program, "a.txt"), "{result}");
    }
    assert_snapshot!(text);
}

#[test]
fn output_that_has_no_effect_draws_a_warning() {
    for (stdout, warning) in [
        (r#"{"permissionDecision": "allow"}"#, "no effect: permissionDecision"),
        (r#"{"decision": "approve",}"#, "begins like JSON"),
    ] {
        let ran = write(&with_hooks(&[("PreToolUse", says(0, stdout, ""))]), "a.txt", BYPASS);
        assert!(ran.code == 0 && ran.stderr.contains(warning), "{ran}");
    }
}

#[test]
fn a_long_reason_is_cut_and_cannot_drive_the_terminal() {
    let reason = format!("\u{1b}[2J{}", "x/".repeat(10_000));
    let ran = write(&with_hooks(&[("PreToolUse", says(2, "", &reason))]), "a.txt", BYPASS);
    assert!((9_000..10_100).contains(&told(&ran).len()));
    assert!(!ran.stderr.contains('\u{1b}') && !ran.stdout.contains('\u{1b}'));
}
