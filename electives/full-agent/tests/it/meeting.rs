//! Where mechanisms meet, beyond the pairs of the payoff.

use std::io::{BufRead, BufReader, Write};
use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::{agent, call, json_of, play, say};

#[test]
fn a_hook_and_a_rule_hold_for_a_skills_own_calls() {
    let hook = json!({"type": "command", "command": "${AGENT_EXE}", "args": ["refuse", "No."]});
    let hooks = json!({"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [hook]}]}});
    let program = agent().file("hooks.json", hooks.to_string()).file("a.txt", "pelican");
    let program = program.file(".agent/commands/show.md", "Look at @a.txt");
    play(&program, &[say("{{prompt}}")]);
    assert!(program.run(&["ask", "/show"]).stdout.contains("pelican"));
    for flag in ["--settings=hooks.json", "--deny=Read(a.txt)"] {
        let ran = program.run(&["ask", "/show", flag]);
        assert!(ran.code == 1 && !ran.to_string().contains("pelican"), "{ran}");
    }
}

#[test]
fn under_the_sandbox_the_new_tools_stay_in_the_workspace() {
    let program = agent();
    fs::write(
        program.workspace().join("../tmp/key"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01",
    )
    .unwrap();
    for (tool, path) in [("list_files", "../tmp"), ("read_file", "../tmp/key")] {
        let args = ["call", tool, &json!({"path": path}).to_string(), "--mode=bypass"];
        assert_eq!(program.run(&args).code, 0);
        let ran = program.run(&[&args[..], &["--sandbox"]].concat());
        assert!(
            ran.stdout.contains("outside the workspace") || trust::sandbox::check().is_err(),
            "{ran}"
        );
    }
}

#[test]
fn the_served_agent_is_the_whole_agent_and_shares_the_journal() {
    let hook = json!([{"hooks": [{"type": "command", "command": "${AGENT_EXE}", "args": ["refuse", "No."]}]}]);
    let mut hooks = json!({"hooks": {"PreToolUse": hook, "Stop": hook}});
    hooks["hooks"]["PreToolUse"][0]["matcher"] = "Write".into();
    let program = agent().file("AGENTS.md", "Be brief.").file("a.txt", "pelican");
    fs::write(program.home().join("settings.json"), hooks.to_string()).unwrap();
    play(&program, &[call("read_file", json!({"path": "a.txt"})), say("Read.")]);
    let id = &json_of(&program, &["ask", "Read.", "--json", "--max-stop-blocks=0"])["conversation"];

    let explore = call("run_agent", json!({"agent": "Explore", "prompt": "List."}));
    let write = call("write_file", json!({"path": "b", "content": "b"}));
    let child = [call("list_files", json!({})), say("{{1}}")];
    play(
        &program,
        &[&[explore][..], &child, &[write, say("{{1}}|{{2}}|{{3}}|{{system}}")]].concat(),
    );
    let mut server = program.command(&["serve", "agent"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = |tool: &str, arguments: Value| {
        let params = json!({"name": tool, "arguments": arguments, "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        writeln!(server.stdin.as_ref().unwrap(), "{request}").unwrap();
        let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
        reply["result"]["structuredContent"].clone()
    };
    let sent = ask("messages_send", json!({"conversation": id, "text": "And?"}));
    let wait = json!({"after": sent["cursor"], "until_pause": true, "timeout_secs": 60});
    let events = ask("events_wait", wait)["events"].to_string();
    let stderr = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();

    assert!(events.contains(r"pelican|AGENTS.md\na.txt|Blocked by a hook: No.|"), "{events}");
    assert!(events.contains("Be brief."), "{events}");
    assert!(stderr.contains("runs no Stop hook"), "{stderr}");
}

#[cfg(unix)]
#[test]
fn a_real_job_with_everything_on() {
    use crate::{bundled, real_job, real_job::Server};

    if std::process::Command::new("git").arg("--version").output().is_err() {
        return eprintln!("skipped: there is no git");
    }
    let (read, diff) = (json!({"path": "total.sh"}), json!({"old": "1 - 2\n", "new": "1 + 2\n"}));
    real_job::run(
        Server {
            entry: bundled("files"),
            tool: "read_file",
            arguments: read,
            returns: r#""text":"total() {"#,
        },
        Server { entry: bundled("text"), tool: "diff", arguments: diff, returns: "+1 + 2" },
    );
}
