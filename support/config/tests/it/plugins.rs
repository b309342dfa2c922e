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
