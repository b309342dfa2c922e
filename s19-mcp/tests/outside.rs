//! s19 against the official servers, with nothing but a manifest. Run by `.ci/outside-tests`.

use serde_json::{Value, json};
use testing::Program;

const MANIFEST: &str = r#"{
  "name": "official",
  "version": "1.0.0",
  "mcpServers": {
    "filesystem": { "command": "mcp-server-filesystem", "args": ["${CLAUDE_PROJECT_DIR}"] },
    "time": { "command": "mcp-server-time", "args": ["--local-timezone", "UTC"] }
  }
}"#;

fn s19() -> Program {
    Program::new(env!("CARGO_BIN_EXE_s19-mcp"))
        .file("plugin/.claude-plugin/plugin.json", MANIFEST)
        .file("notes.txt", "pelican-42")
}

fn run(s19: &Program, args: &[&str]) -> testing::Ran {
    let flags = ["--plugin-dir", "plugin", "--allow", "mcp__filesystem", "--allow", "mcp__time"];
    s19.run(&[args, &flags].concat())
}

#[test]
#[ignore = "needs the official filesystem and time servers"]
fn lists_the_tools_of_both_eras() {
    let ran = run(&s19(), &["tools", "--json", "--wire"]);
    let tools: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let count = |server| tools.iter().filter(|tool| tool["server"] == server).count();
    assert_eq!((count("filesystem"), count("time")), (14, 2), "{ran}");
    // Only the filesystem server needs the old handshake.
    assert_eq!(ran.stderr.matches("notifications/initialized").count(), 1, "{ran}");
}

#[test]
#[ignore = "needs the official filesystem and time servers"]
fn every_vendor_calls_both_servers() {
    for vendor in models::Vendor::ALL {
        let convert =
            json!({"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"});
        let script = json!({"vendor": vendor.name(), "turns": [
            {"calls": [
                {"name": "mcp__filesystem__read_text_file", "arguments": {"path": "notes.txt"}},
                {"name": "mcp__time__convert_time", "arguments": convert},
            ]},
            {"say": "{{1}}\n{{2}}"},
        ]});
        let s19 = s19().file("script.json", script.to_string());
        let ran = run(&s19, &["ask", "Go.", "--model", "script:script.json"]);
        assert!(
            ran.stdout.starts_with("pelican-42") && ran.stdout.contains("T21:00:00+09:00"),
            "{ran}"
        );
    }
}

#[test]
#[ignore = "needs the official filesystem and time servers"]
fn their_failures_are_errors() {
    for (tool, arguments, why) in [
        ("mcp__filesystem__read_text_file", r#"{"path": "missing.txt"}"#, "ENOENT"),
        ("mcp__time__get_current_time", r#"{"timezone": "Nowhere/Land"}"#, "Nowhere/Land"),
    ] {
        let ran = run(&s19(), &["call", tool, arguments]);
        let result: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((ran.code, &result["status"]), (1, &json!("error")), "{ran}");
        assert!(result["content"].to_string().contains(why), "{ran}");
    }
}
