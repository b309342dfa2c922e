//! Rules from files, through the real binary.

use std::fs;

use serde_json::json;
use testing::{Program, Ran};

use crate::binary::program;

const PROJECT: &str = ".agent/settings.json";

fn write(program: &Program, path: &str, flags: &[&str]) -> Ran {
    let arguments = json!({"path": path, "content": "x"}).to_string();
    program.run(&[&["call", "write_file", &arguments], flags].concat())
}

fn with_users_settings(text: impl AsRef<[u8]>) -> Program {
    let program = program();
    fs::write(program.home().join("settings.json"), text).unwrap();
    program
}

#[test]
fn rules_from_every_source_add_up_and_a_flag_sets_the_mode() {
    let program = with_users_settings(
        r#"{"permissions": {"deny": ["Edit(a)"], "defaultMode": "acceptEdits"}}"#,
    )
    .file(PROJECT, r#"{"permissions": {"deny": ["Edit(/b)"]}}"#)
    .file("more.json", r#"{"permissions": {"ask": ["Edit(c)"], "allow": ["Edit(a)"]}}"#);
    let flags = ["--settings", "more.json", "--deny", "Edit(d)"];
    let codes =
        ["a", "b", "c", "d", "more.json", "e"].map(|path| write(&program, path, &flags).code);
    assert_eq!(codes, [1, 1, 1, 1, 1, 0]);
    assert_eq!(write(&program, "e", &["--mode", "plan"]).code, 1);
}

#[test]
fn a_project_can_tighten_the_rules_but_not_loosen_them() {
    let settings = r#"{"permissions": {"allow": ["Edit"], "defaultMode": "bypassPermissions"}}"#;
    let program = program().file(PROJECT, settings);
    insta::assert_snapshot!("no_consent", write(&program, "a", &[]));
    assert!(!program.workspace().join("a").exists());
    assert_eq!(write(&program, "a", &["--settings", PROJECT]).code, 0);
}

#[test]
fn consent_lasts_until_the_settings_change() {
    let program = program().file(PROJECT, r#"{"permissions": {"allow": ["Edit(a)"]}}"#);
    let agreed = json!({"allow": ["Edit(a)"], "defaultMode": null});
    let consent = config::Consent::open(&program.home()).unwrap();
    consent.give(&program.workspace().join(PROJECT), "permissions", &agreed).unwrap();
    assert_eq!(write(&program, "a", &[]).code, 0);

    let program = program.file(PROJECT, r#"{"permissions": {"allow": ["Edit(a)", "Bash"]}}"#);
    assert_eq!(write(&program, "a", &[]).code, 1);
}

#[test]
fn the_users_own_folder_is_protected() {
    let program = program();
    let consent = program.home().join("consent.json");
    assert_eq!(write(&program, consent.to_str().unwrap(), &["--mode", "bypass"]).code, 1);
    assert!(program.left_nothing());
}

#[test]
fn a_deny_that_cannot_be_read_stops_the_run() {
    let files = [
        "{\"permissions\": {\"deny\": [\n  \"Read(.env)\",\n  \"Bash(oops\"\n]}}",
        r#"{"permissions": {"ask": ["Read([)"]}}"#,
        r#"{"permissions": {"deny": ["Read(a), Read(b)"]}}"#,
        r#"{"permissions": {"deny": [7]}}"#,
        r#"{"permissions": {"deny": "Read(.env)"}}"#,
        r#"{"permissions": {"deny": ["Edit"], "deny": []}}"#,
        r#"{"permissions": {"deny": ["Edit"]"#,
        r#"{"permission": {"deny": ["Edit"]}}"#,
        r#"{"deny": ["Edit"]}"#,
    ];
    let mut errors = String::new();
    for text in files {
        let program = program().file(PROJECT, text);
        let ran = write(&program, "a", &["--mode", "bypass"]);
        assert!(ran.code == 2 && !program.workspace().join("a").exists(), "{text}\n{ran}");
        errors += &format!("{text}\n{}\n", ran.stderr);
    }
    insta::assert_snapshot!("bad_settings", errors);
    assert_eq!(write(&program(), "a", &["--deny", "Bash(oops"]).code, 2);
    assert_eq!(write(&program(), "a", &["--settings", "missing.json"]).code, 2);
    assert_eq!(
        write(&with_users_settings(r#"{"permissions": {"defaultMode": "plna"}}"#), "a", &[]).code,
        2
    );
}

#[test]
fn a_bad_allow_rule_costs_only_itself() {
    let program = with_users_settings(
        r#"{"permissions": {"allow": ["Bash(oops", "Edit(a)"], "deny": ["Bsh(rm *)"]}}"#,
    );
    let ran = write(&program, "a", &[]);
    assert_eq!(ran.code, 0);
    assert!(ran.stderr.contains("settings.json:1:28") && ran.stderr.contains("Bsh(rm *)"), "{ran}");
}

#[test]
fn another_hosts_settings_load_as_they_are() {
    let text = "\u{feff}{\r\n  // mine\r\n  \"model\": \"x\", \"permissions\": {\r\n\
        \"allow\": [\"WebFetch(domain:example.com)\", \"WebSearch\", \"Write(*.md)\",],\r\n\
        \"deny\": [\"Agent(Explore)\", \"Bash(git commit -m ' *)\"]}}";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let ran = write(&with_users_settings(bytes), "a.md", &[]);
        assert!(ran.code == 0 && !ran.stderr.contains("warn"), "{ran}");
    }
}

#[test]
fn a_key_that_restricts_is_obeyed_or_draws_a_warning() {
    let ignored = [
        ("sandbox", json!({"enabled": true})),
        ("hooks", json!({"PreToolUse": [{"matcher": "Bash"}]})),
        ("deniedMcpServers", json!([{"serverUrl": "https://*.example.com"}])),
        ("allowedMcpServers", json!([])),
        ("Permissions", json!({"ask": ["Edit"]})),
        ("tools", json!({"deny": ["exec"]})),
        ("permissions", json!({"disableAutoMode": "disable"})),
    ];
    for (key, value) in ignored {
        let ran = with_users_settings(json!({key: value}).to_string()).run(&["tools"]);
        assert!(ran.code == 0 && ran.stderr.contains("is ignored"), "{key}: {ran}");
    }
    let obeyed = [
        (json!({"disallowedTools": ["Write"]}), 1),
        (json!({"ignorePatterns": ["a"]}), 1),
        (json!({"disableBypassPermissionsMode": "disable"}), 2),
        (json!({"permissions": {"disableBypassPermissionsMode": "disable"}}), 2),
    ];
    for (settings, code) in obeyed {
        let program = with_users_settings(settings.to_string()).file("a", "old");
        let ran = write(&program, "a", &["--mode", "bypass"]);
        assert!(ran.code == code && !ran.stderr.contains("is ignored"), "{settings}: {ran}");
    }
    let idle = json!({"sandbox": {"enabled": false}, "hooks": {}, "deniedMcpServers": []});
    assert_eq!(with_users_settings(idle.to_string()).run(&["tools"]).stderr, "");
}

#[test]
fn a_projects_plan_mode_needs_no_consent() {
    let program = with_users_settings(r#"{"permissions": {"allow": ["Edit"]}}"#)
        .file(PROJECT, r#"{"permissions": {"defaultMode": "plan"}}"#);
    let ran = write(&program, "a", &[]);
    assert!(ran.stdout.contains("plan mode") && !ran.stderr.contains("warning"), "{ran}");
    assert_eq!(write(&program, "a", &["--mode", "default"]).code, 0);
}

#[test]
fn a_deny_rule_never_rests_on_a_guessed_encoding() {
    let in_the_rule = b"{\"permissions\": {\"deny\": [\"Edit(\xB2\xCE\xCA\xFD)\"]}}";
    let ran = write(&with_users_settings(in_the_rule), "参数", &["--mode", "bypass"]);
    assert!(ran.code != 0 && ran.stderr.contains("may be misread"), "{ran}");
    let in_a_comment = b"// caf\xE9\n{\"permissions\": {\"allow\": [\"Edit\"]}}";
    assert_eq!(write(&with_users_settings(in_a_comment), "a", &[]).code, 0);
}
