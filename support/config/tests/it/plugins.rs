use std::fs;
use std::path::Path;

use config::{Document, Error, ServerEntry};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{entry, names, stdio, variables, workspace};

fn load(root: &Path, servers: Value) -> Result<Vec<ServerEntry>, Error> {
    let manifest = json!({"name": "p", "mcpServers": servers}).to_string();
    Document::parse(Path::new(".claude-plugin/plugin.json"), &manifest)?
        .servers_under("mcpServers", &variables().in_plugin(root))
}

#[test]
fn inline_path_and_list_all_end_in_the_same_server() {
    let root = TempDir::new().unwrap();
    let map = json!({"s": {"command": "${CLAUDE_PLUGIN_ROOT}/s", "args": ["${PLUGIN_ROOT}"]}});
    fs::write(root.path().join("bare.json"), map.to_string()).unwrap();
    fs::write(root.path().join("wrapped.json"), json!({"mcpServers": map}).to_string()).unwrap();
    for form in [
        map.clone(),
        json!({"mcpServers": map}),
        json!("./bare.json"),
        json!("${CLAUDE_PLUGIN_ROOT}/wrapped.json"),
        json!([{"s": {"command": "overridden"}}, "./wrapped.json"]),
    ] {
        let servers = load(root.path(), form.clone()).unwrap();
        assert_eq!(names(&servers), ["s"], "{form}");
        assert_eq!(Path::new(&stdio(&servers[0]).command), root.path().join("s"));
        assert_eq!(Path::new(&stdio(&servers[0]).args[0]), root.path());
    }
}

#[test]
fn a_plugins_command_is_its_own_but_it_works_in_the_workspace() {
    let root = TempDir::new().unwrap();
    let stdio = stdio(&load(root.path(), json!({"s": {"command": "./bin/s"}})).unwrap()[0]);
    assert_eq!(Path::new(&stdio.command), root.path().join("bin/s"));
    assert_eq!(stdio.cwd, workspace());
    assert_eq!(Path::new(&stdio.env["CLAUDE_PLUGIN_ROOT"]), root.path());
    assert_eq!(Path::new(&stdio.env["CLAUDE_PROJECT_DIR"]), workspace());
}

#[test]
fn a_missing_file_is_reported_where_the_manifest_names_it() {
    let root = TempDir::new().unwrap();
    let error = load(root.path(), json!(["./gone.json"])).unwrap_err().to_string();
    assert!(error.starts_with(".claude-plugin/plugin.json:1:27: "), "{error}");
    assert!(error.ends_with("gone.json: no such file"), "{error}");
}

#[test]
fn outside_a_plugin_nothing_is_exported() {
    assert!(stdio(&entry(json!({"command": "s"}))).env.is_empty());
}

/// A plugin's one server, from its `.mcp.json`, with `setting` as `x` in the manifest.
fn with_setting(setting: Value, variables: &config::Variables) -> ServerEntry {
    let root = TempDir::new().unwrap();
    let manifest = json!({"name": "p", "userConfig": {"x": setting}}).to_string();
    disk::write_atomic(&root.path().join(".claude-plugin/plugin.json"), manifest.as_bytes())
        .unwrap();
    let written = json!({"command": "s", "args": ["${user_config.x}"]});
    crate::entry_with(&variables.in_plugin(root.path()), written)
}

#[test]
fn a_settings_default_is_used_whatever_its_type() {
    for (setting, expected) in [
        (json!({"default": ""}), ""),
        (json!({"default": 8080}), "8080"),
        (json!({"default": false}), "false"),
        (json!({"default": ["a", "b"], "multiple": true}), "a,b"),
        (json!({"default": "${userHome}/notes"}), "/home/u/notes"),
        (json!({"required": false}), ""),
    ] {
        assert_eq!(stdio(&with_setting(setting, &variables())).args, [expected]);
    }
    for setting in [json!({}), json!({"required": true, "default": ""})] {
        let error = with_setting(setting, &variables()).launch.unwrap_err();
        assert!(error.ends_with("set the variable MCP_INPUT_X"), "{error}");
    }
    let endless = with_setting(json!({"default": "${user_config.x}"}), &variables());
    assert!(endless.launch.unwrap_err().contains("nest deeper"));
}

#[test]
fn consent_covers_a_default_only_if_it_is_used() {
    let terms = |default| with_setting(json!({"default": default}), &variables()).terms();
    assert_ne!(terms("safe.js"), terms("other.js"));

    let given = variables().with("MCP_INPUT_X", "hunter2");
    let server = with_setting(json!({"default": "unused", "sensitive": true}), &given);
    assert_eq!(server.terms(), server.written);
    assert_eq!(
        (stdio(&server).args, server.secrets),
        (vec!["hunter2".into()], vec!["hunter2".into()])
    );
}

#[test]
fn parts_other_than_servers_are_found_by_key_or_by_place() {
    let root = TempDir::new().unwrap();
    assert_eq!(config::other_plugin_parts(root.path()), [""; 0]);
    let manifest =
        r#"{"name": "p", "hooks": "./h.json", "agents": [], "experimental": {"themes": "t"}}"#;
    for (file, text) in [(".claude-plugin/plugin.json", manifest), ("skills/a/SKILL.md", "")] {
        disk::write_atomic(&root.path().join(file), text.as_bytes()).unwrap();
    }
    assert_eq!(config::other_plugin_parts(root.path()), ["skills", "hooks", "themes"]);
}
