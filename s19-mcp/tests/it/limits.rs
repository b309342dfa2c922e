//! The host's peak memory, which Linux keeps count of, while servers send it far too much.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{s19_with, with_servers};

#[test]
fn a_10_mb_result_and_1000_tools_take_under_100_mb() {
    let call = |name: &str, arguments| json!({"calls": [{"name": name, "arguments": arguments}]});
    let script = json!({"turns": [
        call("mcp__s__echo", json!({"text": "0123456789", "times": 1_000_000})),
        call("mcp__s__rows", json!({"count": 45_000})),
        call("mcp__s__rows", json!({"count": 800_000})),
        call("mcp__s__tool_999", json!({})),
        {"say": "{{1.status}} {{2.status}} {{3.status}} {{4}}"},
    ]});
    let s19 = s19_with(&[("s", "faulty --tools 1000")]).file("script.json", script.to_string());
    let mut chat = s19.command(&with_servers(&["chat", "--model", "script:script.json"]));
    let mut host = chat.stderr(std::process::Stdio::null()).spawn().unwrap();

    host.stdin.as_mut().unwrap().write_all(b"Go.\n").unwrap();
    let answer = BufReader::new(host.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", host.id())).unwrap();
    assert!(host.wait().unwrap().success());

    assert_eq!(answer, "ok ok error You called tool_999.");
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    let megabytes = peak.parse::<u64>().unwrap() * 1024 / 1_000_000;
    println!("peak memory: {megabytes} MB");
    assert!(megabytes < 100, "the host took {megabytes} MB");
}
