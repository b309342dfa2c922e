use insta::assert_snapshot;
use serde_json::json;
use testing::Program;

const EXE: &str = env!("CARGO_BIN_EXE_tool-search");

fn with_billing(args: &[&str], script: serde_json::Value) -> testing::Ran {
    let billing = json!({"command": "${AGENT_EXE}", "args": ["serve", "office", "billing"]});
    Program::new(EXE)
        .file("servers.json", json!({"mcpServers": {"billing": billing}}).to_string())
        .file("script.json", script.to_string())
        .run(&[args, &["--mcp-config", "servers.json"]].concat())
}

#[test]
fn demo() {
    let program = Program::new(EXE);
    assert_snapshot!(program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(Program::new(EXE).run(&["payoff"]));
}

#[test]
fn tools_lists_what_the_first_request_declares() {
    assert_snapshot!(with_billing(&["tools"], json!({})));
    let all = with_billing(&["tools", "--tool-search", "off"], json!({}));
    assert_eq!(all.stdout.lines().count(), 104, "{all}");
}

#[test]
fn a_found_tool_still_needs_permission() {
    let script = json!({"strict": true, "turns": [
        {"calls": [{"name": "find_tools", "arguments": {"query": "get_coupon"}}]},
        {"calls": [{"name": "mcp__billing__get_coupon", "arguments": {"id": "C-3"}}]},
        {"say": "{{last.status}}"},
    ]});
    assert_snapshot!(with_billing(&["ask", "Go.", "--model", "script:script.json"], script));
}

#[test]
fn denying_find_tools_turns_the_search_off_and_says_so() {
    let ran = with_billing(&["tools", "--deny", "find_tools"], json!({}));
    assert_eq!(ran.stdout.lines().count(), 104, "{ran}");
    assert!(ran.stderr.contains("a rule denies find_tools, so tool search is off"), "{ran}");
}
