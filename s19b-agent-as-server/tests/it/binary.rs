use serde_json::json;
use testing::Program;

use crate::caller::{BINARY, Caller, copier};

#[test]
fn the_demo_shows_one_agent_stop_at_the_gate_of_another() {
    let program = Program::new(BINARY);
    insta::assert_snapshot!("demo", program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn the_payoff_drives_every_host_with_every_server() {
    let program = Program::new(BINARY);
    insta::assert_snapshot!("payoff", program.run(&["payoff"]));
    assert!(program.left_nothing());
}

#[test]
fn every_vendor_takes_the_tools_as_they_are() {
    let program = copier();
    let listed = Caller::start(&program, &["--remote-approvals"]).request("tools/list", json!({}));
    let mut signatures = String::new();
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let portable = models::portable_schema(schema.clone()).unwrap();
        let required = |key: &String| {
            schema["required"].as_array().is_some_and(|all| all.contains(&json!(key)))
        };
        let keys = portable["properties"].as_object().unwrap().keys();
        let keys: Vec<_> =
            keys.map(|key| format!("{key}{}", if required(key) { "" } else { "?" })).collect();
        signatures += &format!("{name} {{{}}}\n", keys.join(", "));
    }
    insta::assert_snapshot!("tools", signatures);
}

#[test]
fn a_served_agent_needs_a_model_that_is_not_at_the_keyboard() {
    for (flags, advice) in
        [(&[][..], "Pass --model"), (&["--model", "you"], "carries the protocol")]
    {
        let ran = Program::new(BINARY).run(&[&["serve", "agent"], flags].concat());
        assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(advice), "{ran}");
    }
}

#[test]
fn a_flag_of_the_gate_holds_or_is_refused() {
    for command in [&["serve", "showcase"][..], &["payoff"], &[]] {
        let ran = Program::new(BINARY).run(&[command, &["--mode", "plan"]].concat());
        assert!(ran.code == 2 && ran.stderr.contains("would not hold"), "{ran}");
    }
    let servers = r#"{"mcpServers": {"s": {"command": "${AGENT_EXE}",
        "args": ["serve", "files", "--deny", "Edit(a.txt)"]}}}"#;
    let program = Program::new(BINARY).file("servers.json", servers);
    let write = ["call", "mcp__s__write_file", r#"{"path": "a.txt", "content": "new"}"#];
    let ran =
        program.run(&[&write[..], &["--mcp-config", "servers.json", "--allow", "mcp__s"]].concat());
    assert!(ran.stdout.contains("Edit(a.txt) denies"), "{ran}");
    assert!(!program.workspace().join("a.txt").exists());
}
