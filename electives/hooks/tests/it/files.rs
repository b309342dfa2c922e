use std::fs;

use config::Consent;
use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::{Program, Ran};

use crate::{EXE, has, heard, recorder, says, settings, told, with_hooks, write};

const PROJECTS: [&str; 3] =
    [".agent/settings.json", ".claude/settings.json", ".claude/settings.local.json"];

fn blocks(reason: &str) -> Value {
    settings(&[("PreToolUse", says(2, "", reason))])
}

/// A call with no `--settings`.
fn read(program: &Program, flags: &[&str]) -> Ran {
    fs::write(program.workspace().join("a.txt"), "alpha").unwrap();
    program.run(&[&["call", "read_file", r#"{"path": "a.txt"}"#], flags].concat())
}

fn with_users(settings: &Value) -> Program {
    let program = Program::new(EXE);
    fs::write(program.home().join("settings.json"), settings.to_string()).unwrap();
    program
}

#[test]
fn a_projects_hooks_wait_for_consent_and_a_change_asks_again() {
    for file in PROJECTS {
        let agreed = settings(&[("PreToolUse", recorder())]);
        let program = Program::new(EXE).file(file, agreed.to_string());
        let ran = read(&program, &[]);
        assert!(ran.stderr.contains("nobody has agreed") && heard(&program).is_empty(), "{ran}");
        assert!(told(&ran).starts_with("denied") && told(&ran).contains("--settings"), "{ran}");

        let consent = Consent::open(&program.home()).unwrap();
        consent.give(&program.workspace().join(file), "(hooks)", &agreed["hooks"]).unwrap();
        let ran = read(&program, &[]);
        assert!(!ran.stderr.contains("warning") && heard(&program).len() == 1, "{ran}");

        let program = program.file(file, blocks("changed").to_string());
        assert!(told(&read(&program, &[])).contains("nobody has agreed"));
        assert!(told(&read(&program, &["--settings", file])).ends_with("changed"));
    }
}

#[test]
fn a_workspace_that_is_a_plugin_waits_for_consent_too() {
    let program = Program::new(EXE)
        .file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .file("hooks/hooks.json", blocks("no").to_string());
    assert!(told(&read(&program, &[])).contains("nobody has agreed"));
    assert!(told(&read(&program, &["--plugin-dir", "."])).ends_with("Blocked by a hook: no"));
}

#[test]
fn a_project_cannot_switch_off_the_users_hooks() {
    let program = with_users(&blocks("mine")).file(PROJECTS[1], r#"{"disableAllHooks": true}"#);
    assert!(told(&read(&program, &[])).ends_with("mine"));
    let ran = read(&program, &["--settings", PROJECTS[1]]);
    assert!(ran.code == 0 && ran.stderr.contains("No hook runs"), "{ran}");

    #[cfg(unix)]
    {
        let link = program.workspace().join(PROJECTS[2]);
        std::os::unix::fs::symlink(program.home().join("settings.json"), link).unwrap();
        assert!(told(&read(&program, &[])).ends_with("mine"));
    }
}

#[test]
fn hooks_from_every_source_add_up_and_a_repeat_runs_once() {
    let manifest = json!({"name": "kit", "hooks": [
        "./hooks/hooks.json", "./more.json", blocks("inline"), blocks("bare")["hooks"],
    ]});
    let program = with_users(&blocks("user"))
        .file("named.json", blocks("named").to_string())
        .file("repeat.json", blocks("user").to_string())
        .file("kit/.claude-plugin/plugin.json", manifest.to_string())
        .file("kit/hooks/hooks.json", blocks("default").to_string())
        .file("kit/more.json", blocks("path").to_string());
    let flags = ["--settings", "named.json", "--settings", "repeat.json", "--plugin-dir", "kit"];
    assert_snapshot!(read(&program, &flags).stderr);
}

#[test]
fn writing_a_hook_or_its_script_always_asks() {
    let hook = json!({"type": "command", "command": r#"sh "$CLAUDE_PROJECT_DIR"/ci/check.sh"#});
    let program = with_hooks(&[("Stop", hook)]).file("kit/hooks/hooks.json", "{}");
    let flags = ["--mode", "bypass", "--allow", "Edit", "--plugin-dir", "kit"];
    let others = ["settings.json", ".claude/hooks/a.py", "ci/check.sh", "kit/scripts/a.sh"];
    for path in PROJECTS.into_iter().chain(others) {
        let result = told(&write(&program, path, &flags));
        assert!(result.contains("could change what the agent may do or run"), "{path}: {result}");
    }
    for path in ["ci/notes.md", "docs/notes.md"] {
        write(&program, path, &flags);
        assert!(has(&program, path), "{path}");
    }
}

#[test]
fn what_is_not_supported_is_named_once_and_the_rest_runs() {
    let file = r#"{"hooks": {
      "PreCompact": [{}], "PreToolUsage": [{}], "Notification": [],
      "Stop": [{"hooks": [
        {"type": "prompt", "prompt": "Done?"},
        {"type": "command", "command": "a", "async": true},
        {"type": "command", "command": "a", "shell": "powershell"},
        {"type": "command", "command": "a", "args": ["${user_config.url}"]},
        {"type": "command", "command": "a", "if": "Bash(git *)"}]}],
      "PreToolUse": [
        {"matcher": "^(?!Read)", "hooks": [{"type": "command", "command": "a"}]},
        {"matcher": "mcp__db", "hooks": [{"type": "command", "command": "a", "timout": 5}]},
        {"matchers": "Bash", "hooks": [
          {"type": "command", "command": "${AGENT_EXE}", "args": ["hook", "say"]}]}]
    }}"#;
    let program = Program::new(EXE).file(PROJECTS[1], file);
    let terms = serde_json::from_str::<Value>(file).unwrap()["hooks"].take();
    let consent = Consent::open(&program.home()).unwrap();
    consent.give(&program.workspace().join(PROJECTS[1]), "(hooks)", &terms).unwrap();
    assert_snapshot!(read(&program, &[]).stderr);
}

#[test]
fn a_file_that_is_wrong_stops_the_run_and_says_where() {
    let one = |hook: &str| format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{hook}]}}]}}}}"#);
    let files = [
        r#"{"hooks": {"Stop": ["#.into(),
        r#"{"PreToolUse": []}"#.into(),
        r#"{"Hooks": {}}"#.into(),
        r#"{"hooks": []}"#.into(),
        r#"{"hooks": {"Stop": {}}}"#.into(),
        r#"{"hooks": {"Stop": [], "Stop": []}}"#.into(),
        r#"{"hooks": {"Stop": [{"type": "command", "command": "a"}]}}"#.into(),
        r#"{"hooks": {"PreToolUse": [{"matcher": ["Bash"], "hooks": []}]}}"#.into(),
        one(r#""./a.sh""#),
        one(r#"{"type": "command"}"#),
        one(r#"{"type": "command", "command": "a", "timeout": "5"}"#),
        one(r#"{"type": "command", "command": "a", "timeout": 1e30}"#),
        one(r#"{"type": "command", "command": "a", "onFailure": "deny"}"#),
        one(r#"{"type": "command", "command": "a", "if": "Bash(git"}"#),
        one(&[r#"{"type": "command", "command": "a"}"#; 1001].join(",")),
    ];
    let mut text = String::new();
    for file in files {
        let program = Program::new(EXE).file("kit/hooks/hooks.json", &file);
        let ran = read(&program, &["--plugin-dir", "kit"]);
        assert_eq!(ran.code, 2, "{ran}");
        text += &format!("{}\n{}\n", disk::head(&file, 110), ran.stderr.replace('\\', "/"));
    }
    assert_snapshot!(text);
}

#[test]
fn a_plugins_empty_file_draws_a_warning() {
    let ran = read(&Program::new(EXE).file("kit/hooks/hooks.json", ""), &["--plugin-dir", "kit"]);
    assert!(ran.code == 0 && ran.stderr.contains("this file has no hooks"), "{ran}");
}

#[test]
fn a_file_as_people_save_it_is_the_same_file() {
    let clean = serde_json::to_string_pretty(&blocks("café")).unwrap();
    let loose = format!("// mine\n{}", clean.replace("]\n", "],\n"));
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 3] =
        [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(), loose.into(), utf16];
    for bytes in saved {
        let program = Program::new(EXE).file("kit/hooks/hooks.json", bytes);
        assert!(told(&read(&program, &["--plugin-dir", "kit"])).ends_with("café"));
    }
}
