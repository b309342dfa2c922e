use insta::assert_snapshot;
use s19_mcp::{Plugin, variables};
use terminal::Scratch;
use testing::Program;

use crate::EXE;

const MANIFEST: &str = ".claude-plugin/plugin.json";
const CALENDAR: &str =
    r#"{"calendar": {"command": "${AGENT_EXE}", "args": ["serve", "calendar"]}}"#;

fn load(files: &[(&str, &str)]) -> String {
    let scratch = Scratch::with_files(files).unwrap();
    let plugin = Plugin::load(scratch.path(), &variables(scratch.path(), "exe".as_ref())).unwrap();
    let servers = plugin.servers.iter().map(|entry| match &entry.launch {
        Ok(config::Launch::Stdio(it)) => format!("{} runs {}", entry.name, it.command),
        _ => format!("{} cannot run", entry.name),
    });
    let servers = servers.collect::<Vec<_>>().join(", ");
    let line = format!("{} {}: {servers}\n", plugin.name, plugin.version.unwrap_or("-".into()));
    let folder = scratch.path().file_name().unwrap().to_str().unwrap();
    line.replace(scratch.path().to_str().unwrap(), "<plugin>").replace(folder, "<folder>")
}

#[test]
fn every_form_of_plugin_loads() {
    let inline = r#"{"name": "inline", "version": "1.2.0",
        "mcpServers": {"a": {"command": "${CLAUDE_PLUGIN_ROOT}/a"}, "b": {"command": "${PLUGIN_ROOT}/b"}}}"#;
    let c = r#"{"mcpServers": {"c": {"command": "c"}}}"#;
    let array = r#"{"name": "array", "mcpServers": ["./.mcp.json", {"d": {"command": "d"}}]}"#;
    let lines = [
        load(&[(MANIFEST, inline)]),
        load(&[(MANIFEST, r#"{"name": "path", "mcpServers": "./more.json"}"#), ("more.json", c)]),
        load(&[(MANIFEST, array), (".mcp.json", c)]),
        load(&[(MANIFEST, r#"{"name": "root-file"}"#), (".mcp.json", c)]),
        load(&[(".mcp.json", c)]),
    ];
    assert_snapshot!(lines.concat());
}

#[test]
fn a_config_that_cannot_be_read_is_wrong_usage() {
    let s19 = Program::new(EXE)
        .file("broken.json", "{\n  \"mcpServers\": {\n    \"a\" {}\n")
        .file("empty/a", "");
    let runs = [
        ["--mcp-config", "broken.json"],
        ["--mcp-config", "missing.json"],
        ["--plugin-dir", "empty"],
    ];
    assert_snapshot!(
        runs.map(|[flag, path]| s19.run(&["tools", flag, path]).to_string()).join("\n")
    );
}

#[test]
fn one_bad_entry_costs_only_itself() {
    let config = r#"{"mcpServers": {
        "list": {"command": "x", "env": {"PORTS": [1, 2]}},
        "unset": {"command": "x", "args": ["${NO_SUCH_VARIABLE}"]},
        "dies": {"command": "${AGENT_EXE}", "args": ["serve", "faulty", "--crash"]},
        "off": {"command": "x", "disabled": true},
        "calendar": {"command": "${AGENT_EXE}", "args": ["serve", "calendar"]}
    }}"#;
    assert_snapshot!(Program::new(EXE).file("c.json", config).run(&[
        "tools",
        "--mcp-config",
        "c.json"
    ]));
}

#[test]
fn a_server_found_in_the_workspace_waits_for_consent() {
    let s19 = Program::new(EXE).file(".mcp.json", CALENDAR);
    let found = s19.run_with_input(&["tools"], "y\n");
    assert!(!found.stdout.contains("mcp__calendar"));
    assert_snapshot!(found.stderr);

    let named = s19.run(&["tools", "--mcp-config", ".mcp.json"]);
    assert!(named.stdout.contains("mcp__calendar") && named.stderr.is_empty(), "{named}");
}

#[test]
fn consent_lasts_until_the_entry_changes() {
    let s19 = Program::new(EXE).file(".mcp.json", CALENDAR);
    let entry = &serde_json::from_str::<serde_json::Value>(CALENDAR).unwrap()["calendar"];
    let consent = config::Consent::open(&s19.home()).unwrap();
    consent.give(&s19.workspace().join(".mcp.json"), "calendar", entry).unwrap();
    assert!(s19.run(&["tools"]).stdout.contains("mcp__calendar"));

    let s19 = s19.file(".mcp.json", CALENDAR.replace(r#""calendar"]"#, r#""text"]"#));
    assert!(!s19.run(&["tools"]).stdout.contains("mcp__calendar"));
}

#[test]
fn a_write_to_a_named_config_always_asks() {
    let s19 = Program::new(EXE).file("servers.json", CALENDAR);
    let write = r#"{"path": "servers.json", "content": "{}"}"#;
    let ran = s19.run(&[
        "call",
        "write_file",
        write,
        "--mcp-config",
        "servers.json",
        "--mode",
        "accept-edits",
    ]);
    assert!(ran.stdout.contains("denied"), "{ran}");
}

#[test]
fn consent_covers_the_default_of_an_input() {
    let terms = |default| {
        let inputs = serde_json::json!([{"id": "c", "default": default}]);
        let file =
            format!(r#"{{"inputs": {inputs}, "servers": {{"a": {{"command": "${{input:c}}"}}}}}}"#);
        let document = config::Document::parse("mcp.json".as_ref(), &file).unwrap();
        document.servers(&variables(".".as_ref(), "exe".as_ref())).unwrap()[0].terms().to_string()
    };
    assert!(terms("first").contains("first") && terms("second").contains("second"));
}

#[test]
fn one_line_says_what_of_a_plugin_is_not_loaded() {
    let s19 = Program::new(EXE)
        .file("hooked/.claude-plugin/plugin.json", r#"{"name": "hooked", "hooks": "./hooks.json"}"#)
        .file("hooked/commands/go.md", "Go.")
        .file("bare/skills/tea/SKILL.md", "Boil water.");
    for (folder, parts) in [("hooked", "commands, hooks"), ("bare", "skills")] {
        let ran = s19.run(&["tools", "--plugin-dir", folder]);
        let line = format!("{folder}: only a plugin's servers are loaded, and not its {parts}\n");
        assert!(ran.stderr.ends_with(&line) && ran.stderr.lines().count() == 1, "{ran}");
        assert!(ran.stdout.contains("read_file"), "{ran}");
    }
}
