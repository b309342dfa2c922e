//! Which of a server's tools reach the model, and what is said of those that do not.

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{EXE, s19_with, with_servers};

fn also(name: &str, meta: Value) -> String {
    format!(" --also {}", json!({"name": name, "inputSchema": {"type": "object"}, "_meta": meta}))
}

#[test]
fn a_server_that_declares_no_tools_is_asked_or_explained() {
    let servers = [
        ("nothing", "faulty --declare {}"),
        ("logs", r#"faulty --declare {"logging":{}}"#),
        ("library", r#"faulty --declare {"resources":{}}"#),
    ];
    let mut text = String::new();
    for server in servers {
        let ran = s19_with(&[server]).run(&with_servers(&["tools"]));
        let echo = ran.stdout.lines().find(|line| line.contains("__echo"));
        let echo = echo.and_then(|line| line.split(' ').next()).unwrap_or("no MCP tool");
        text += &format!("{}\n{}listed: {echo}\n\n", server.1, ran.stderr);
    }
    assert_snapshot!(text);
}

#[test]
fn a_tool_that_is_kept_for_an_app_is_not_offered() {
    let server = [
        "faulty".into(),
        also("x_app", json!({"ui": {"visibility": ["app"]}})),
        also("x_nobody", json!({"ui": {"visibility": []}})),
        also("x_private", json!({"openai/visibility": "private"})),
        also("x_both", json!({"ui": {"visibility": ["app", "model"]}})),
        also("x_plain", json!({"ui": {"resourceUri": "ui://a"}})),
    ];
    let s19 = s19_with(&[("s", &server.concat())]);
    let listed = s19.run(&with_servers(&["tools"])).stdout;
    let listed: Vec<_> = listed.lines().filter(|line| line.contains("__x_")).collect();
    assert_eq!(listed, ["mcp__s__x_both", "mcp__s__x_plain"]);
    assert!(s19.run(&with_servers(&["call", "mcp__s__x_app"])).stdout.contains("there is no tool"));
}

#[test]
fn what_is_dropped_from_a_list_is_named() {
    let script = json!({"vendor": "openai", "turns": [{"say": "Hello."}]}).to_string();
    let own = s19_with(&[("s", "faulty")]).run(&with_servers(&["tools"])).stdout.lines().count();
    let crowded =
        s19_with(&[("s", &format!("faulty --tools {}", 131 - own))]).file("script.json", script);
    let said = crowded.run(&with_servers(&["ask", "Hi.", "--model", "script:script.json"])).stderr;
    let dropped = [128, 129, 130].map(|place| format!("tool_{}", place - own)).join(", ");
    assert!(said.contains(&format!("Left out: {dropped}\n")), "{said}");

    for (server, expected) in [
        ("faulty --tools 2100".into(), "and all after it are left out"),
        ("faulty --same-cursor".into(), "repeats a cursor"),
        (format!("faulty{}", also("echo", json!({}))), "the first counts: echo"),
    ] {
        let said = s19_with(&[("s", &server)]).run(&with_servers(&["tools"])).stderr;
        assert!(said.contains(expected), "{server}: {said}");
    }
}

#[test]
fn a_tool_that_the_config_switches_off_is_neither_offered_nor_run() {
    for (key, tools) in [("disabledTools", json!(["sha256"])), ("includeTools", json!(["count"]))] {
        let config = json!({"text": {"command": EXE, "args": ["serve", "text"], key: tools}});
        let s19 = Program::new(EXE).file("servers.json", config.to_string());
        let listed = s19.run(&with_servers(&["tools"])).stdout;
        assert!(listed.contains("mcp__text__count") && !listed.contains("sha256"), "{listed}");

        let ran = s19.run(&with_servers(&["call", "mcp__text__sha256", r#"{"text": "a"}"#]));
        assert!(ran.code == 1 && ran.stdout.contains("there is no tool"), "{ran}");
    }
}
