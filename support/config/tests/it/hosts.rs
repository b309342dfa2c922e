use config::Launch;
use serde_json::json;

use crate::{entry, http, names, parse, servers, stdio, variables, workspace};

#[test]
fn every_hosts_wrapping_gives_the_same_servers_in_file_order() {
    let map = r#"{"z": {"command": "z"}, "a": {"url": "http://127.0.0.1:9/mcp"}}"#;
    for wrapping in [
        r#"{"globalShortcut": "", "mcpServers": MAP}"#,
        r#"{"inputs": [], "servers": MAP}"#,
        r#"{"editor.tabSize": 2, "editor.tabSize": 4, "mcp": {"servers": MAP}}"#,
        r#"{"mcp.servers": MAP}"#,
        "MAP",
    ] {
        let servers = servers(&wrapping.replace("MAP", map));
        assert_eq!(names(&servers), ["z", "a"], "{wrapping}");
        assert_eq!(stdio(&servers[0]).command, "z");
        assert_eq!(http(&servers[1]).url, "http://127.0.0.1:9/mcp");
    }
}

#[test]
fn claude_codes_own_file_adds_this_projects_servers_and_no_others() {
    let text = json!({
        "mcpServers": {"a": {"command": "user", "args": ["x"]}, "b": {"command": "b"}},
        "projects": {
            "/elsewhere": {"mcpServers": {"other": {"command": "other"}}},
            workspace().to_str().unwrap(): {
                "mcpServers": {"a": {"command": "local"}},
                "disabledMcpServers": ["b"],
            },
        },
    })
    .to_string();
    let servers = servers(&text);
    assert_eq!(names(&servers), ["a", "b"]);
    assert_eq!((stdio(&servers[0]).command, stdio(&servers[0]).args), ("local".into(), vec![]));
    assert_eq!((servers[0].disabled, servers[1].disabled), (false, true));

    let keys = |name| parse(&text).unwrap().server_keys(name, &variables());
    assert_eq!(keys("a"), ["projects", workspace().to_str().unwrap(), "mcpServers", "a"]);
    assert_eq!(keys("new"), ["mcpServers", "new"]);
}

#[test]
fn an_input_of_vs_code_comes_from_the_environment_or_is_named() {
    let document = parse(
        r#"{"inputs": [{"id": "db-login", "password": true}, {"id": "port", "default": "80"}],
            "servers": {"s": {"command": "s", "args": ["${input:db-login}", "${input:port}"]}}}"#,
    )
    .unwrap();
    let error = document.servers(&variables()).unwrap().remove(0).launch.unwrap_err();
    assert!(
        error.ends_with("`db-login` has no value; set the variable MCP_INPUT_DB_LOGIN"),
        "{error}"
    );

    let server = &document.servers(&variables().with("MCP_INPUT_DB_LOGIN", "hunter2")).unwrap()[0];
    assert_eq!(stdio(server).args, ["hunter2", "80"]);
    assert_eq!(server.secrets, ["hunter2"]);
}

#[test]
fn the_transport_is_as_stated_or_else_as_the_url_suggests() {
    let is_sse = |written| matches!(entry(written).launch.unwrap(), Launch::Sse(_));
    assert!(is_sse(json!({"type": " SSE ", "url": "http://h/events"})));
    assert!(is_sse(json!({"url": "http://h/sse?x=1"})));
    assert!(!is_sse(json!({"type": "streamable-http", "url": "http://h/sse"})));
    assert!(!is_sse(json!({"serverUrl": "http://h/mcp"})));
}

#[test]
fn settings_that_are_not_servers_are_not_taken_for_a_bare_map() {
    assert!(servers(r#"{"files.exclude": {"target": true}}"#).is_empty());
    assert_eq!(names(&servers(r#"{"$schema": "x", "servers": {"command": "s"}}"#)), ["servers"]);
}

#[test]
fn a_near_miss_is_an_error_and_not_an_empty_list() {
    for (text, expected) in [
        (r#"{"mcp_servers": {}}"#, "1:17: `mcp_servers` must be `mcpServers`"),
        (r#"{"mcpServers": []}"#, "1:16: `mcpServers` must be an object of named servers"),
        (r#"{"command": "s"}"#, "1:1: this server has no name"),
        (r#"{"mcpServers": {"command": "s"}}"#, "1:16: this server has no name"),
        (r#"{"mcpServers": {}, "mcpServers": {}}"#, "1:34: duplicate key `mcpServers`"),
        ("[]", "1:1: the file must be an object, not a list"),
    ] {
        let error = parse(text).unwrap().servers(&variables()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("mcp.json:{expected}")), "{error}");
    }
}

#[test]
fn json5_loads_if_the_files_name_says_so_and_is_named_if_not() {
    let text = "// mine\n{mcp: {servers: {db: {command: 'my-db', args: ['--fast',],},},},}";
    for name in ["home/openclaw.json", "servers.json5", "SERVERS.JSON5"] {
        let document = config::Document::parse(name.as_ref(), text).unwrap();
        let stdio = stdio(&document.servers(&variables()).unwrap()[0]);
        assert_eq!((stdio.command, stdio.args), ("my-db".into(), vec!["--fast".into()]));
    }
    let error = parse(text).unwrap_err().to_string();
    assert!(error.ends_with("if this file is JSON5, end its name with .json5"), "{error}");

    let deep = format!("{{a: {}", "[".repeat(100_000));
    let error = config::Document::parse("a.json5".as_ref(), &deep).unwrap_err().to_string();
    assert!(error.contains("deeper than the limit"), "{error}");
}

#[test]
fn a_file_in_another_format_is_called_what_it_is() {
    for (name, text, format) in [
        ("config.toml", "# Codex\n[mcp_servers.db]\ncommand = \"db\"\n", "TOML"),
        ("mcp.json", "[mcp_servers.db]\r\ncommand = \"db\"\r\n", "TOML"),
        ("config", "model = \"x\"\n[mcp_servers.db]\n", "TOML"),
        ("config.yaml", "name: mine\nmcpServers:\n  - name: db\n", "YAML"),
        ("mcp.json", "mcpServers:\n  db:\n    command: db\n", "YAML"),
    ] {
        let error = config::Document::parse(name.as_ref(), text).unwrap_err().to_string();
        let expected = format!("{name}:1:1: this file is {format}, and only JSON is read; write");
        assert!(error.starts_with(&expected), "{error}");
    }
}
