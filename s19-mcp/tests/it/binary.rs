use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{EXE, s19_with, with_servers};

#[test]
fn demo() {
    let s19 = Program::new(EXE);
    assert_snapshot!(s19.run(&[]));
    assert!(s19.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(Program::new(EXE).run(&["payoff"]));
}

#[test]
fn tools_says_who_owns_each_tool() {
    let ran = s19_with(&[("dates", "calendar")]).run(&with_servers(&["tools", "--json"]));
    let tools: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    assert_snapshot!(terminal::pretty_json(&json!([tools[0], tools[4]])));
}

#[test]
fn call_passes_the_gate_like_any_other_call() {
    let s19 = s19_with(&[("text", "text")]);
    let call = ["call", "mcp__text__count", r#"{"text": "a b"}"#, "--mcp-config", "servers.json"];
    let allowed = [&call[..], &["--allow", "mcp__text"]].concat();
    assert_snapshot!(format!("{}\n{}", s19.run(&call), s19.run(&allowed)));
}

#[test]
fn wire_shows_the_frames() {
    let call = [
        "call",
        "mcp__dates__days_between",
        r#"{"from": "2024-01-01", "to": "2024-01-08"}"#,
        "--wire",
    ];
    let shown = s19_with(&[("dates", "calendar")]).run(&with_servers(&call)).stderr;
    // Each frame is one line. Here they are folded, so that the snapshot can be read.
    let keys = [
        "\"params\"",
        "\"result\"",
        "\"io.",
        "\"capabilities\"",
        "\"tools\":[",
        "\"inputSchema\"",
        "\"from\":{",
        "\"to\":{",
        "\"arguments\"",
    ];
    assert_snapshot!(
        keys.iter().fold(shown, |text, key| text.replace(key, &format!("\n          {key}")))
    );
}

#[test]
fn odd_tools_are_mended_or_left_out_aloud() {
    let s19 = s19_with(&[("s", "faulty --odd-tools --paginate --babble")]);
    let ran = s19.run(&with_servers(&["tools"]));
    assert!(!ran.stdout.contains(['\u{1b}', '\u{7}']));
    assert_snapshot!(ran);
}

#[test]
fn a_servers_text_cannot_drive_the_terminal() {
    let echo = r#"{"text": "\u001b[2J\u009b31m\u0007"}"#;
    let ran =
        s19_with(&[("s", "faulty")]).run(&with_servers(&["call", "mcp__s__echo", echo, "--wire"]));
    assert_eq!(ran.code, 0);
    assert!(!(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{9b}', '\u{7}']));
}

#[test]
fn a_server_gets_its_own_variables_and_not_ours() {
    let entry = json!({"command": EXE, "args": ["serve", "faulty"], "env": {"ITS_OWN": "1"}});
    let s19 = Program::new(EXE).file("servers.json", json!({"s": entry}).to_string());
    let s19 = s19.env("ANTHROPIC_API_KEY", "sk-not-for-servers").env("OUR_OWN", "1");
    let names = s19.run(&with_servers(&["call", "mcp__s__env"])).stdout;
    assert!(names.contains("ITS_OWN") && names.to_uppercase().contains("PATH"), "{names}");
    assert!(!names.contains("ANTHROPIC") && !names.contains("OUR_OWN"), "{names}");
}

#[cfg(unix)]
#[test]
fn a_secret_in_a_servers_stderr_is_masked() {
    let args = ["-c", "echo bad token $API_TOKEN >&2"];
    let entry = json!({"command": "sh", "args": args, "env": {"API_TOKEN": "hunter2-hunter2"}});
    let s19 = Program::new(EXE).file("servers.json", json!({"s": entry}).to_string());
    let stderr = s19.run(&with_servers(&["tools"])).stderr;
    assert!(stderr.contains("bad token") && !stderr.contains("hunter2"), "{stderr}");
}

/// Each server waits until the other has started, so one after the other they never would.
#[cfg(unix)]
#[test]
fn servers_start_side_by_side() {
    let script = r#"touch $1; until [ -e $2 ]; do sleep 0.05; done; exec "$0" serve calendar"#;
    let entry = |mine, other| json!({"command": "sh", "args": ["-c", script, EXE, mine, other]});
    let config = json!({"a": entry("a", "b"), "b": entry("b", "a")});
    let ran =
        Program::new(EXE).file("servers.json", config.to_string()).run(&with_servers(&["tools"]));
    assert!(ran.stdout.contains("mcp__a__") && ran.stdout.contains("mcp__b__"), "{ran}");
}

#[cfg(unix)]
#[test]
fn no_way_out_leaves_a_server_running() {
    use testing::{eventually, is_alive, signal};

    let hang: &[&str] = &["call", "mcp__s__hang"];
    let ways_out = [
        (&["tools"][..], "", None, 0),
        (&["call", "no_such_tool"], "", None, 1),
        (&["ask", " ", "--model", "you"], "", None, 2),
        (hang, "--hang", Some("INT"), 130),
        (hang, "", Some("INT"), 130),
        (hang, "", Some("TERM"), 130),
        (hang, "", Some("HUP"), 130),
        (hang, "", Some("QUIT"), 130),
    ];
    let leave = |(args, switch, sent, code): (&[&str], &str, Option<&str>, i32)| {
        let script =
            format!(r#"echo $$ > p; mv p pid; exec "$0" serve faulty --stubborn {switch}"#);
        let config = json!({"s": {"command": "sh", "args": ["-c", script, EXE]}});
        let s19 = Program::new(EXE).file("servers.json", config.to_string());
        let host = s19.command(&with_servers(args)).spawn().unwrap();

        let pid_file = s19.workspace().join("pid");
        eventually("the server starts", || pid_file.exists());
        sent.inspect(|name| signal(host.id(), name));
        assert_eq!(host.wait_with_output().unwrap().status.code(), Some(code), "{args:?} {sent:?}");
        let pid = std::fs::read_to_string(pid_file).unwrap().trim().parse().unwrap();
        eventually("the server is gone", || !is_alive(pid));
    };
    // Side by side, since most of them wait for the server's time to run out.
    std::thread::scope(|scope| drop(ways_out.map(|way| scope.spawn(move || leave(way)))));
}

#[test]
fn a_request_with_half_an_emoji_is_answered() {
    let lines = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"js","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"write_file","arguments":{"path":"cut.txt","content":"tea \ud83c"}}}
"#;
    let s19 = Program::new(EXE);
    let ran = s19.run_with_input(&["serve", "files"], lines);
    assert!(ran.stdout.contains(r#""id":2,"result""#), "{ran}");
    assert_eq!(std::fs::read_to_string(s19.workspace().join("cut.txt")).unwrap(), "tea \u{fffd}");
}
