//! The served agent is a host too.

use std::fs;

use serde_json::{Value, json};
use testing::Program;

use crate::caller::{Caller, calls, copier, journal, scripted};

const PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNwWJAAAAJkAUHlmHtPAAAAAElFTkSuQmCC";

fn with_server(program: Program, name: &str, args: &[&str]) -> Program {
    let servers = json!({"mcpServers": {name: {"command": "${AGENT_EXE}", "args": args}}});
    program.file("servers.json", servers.to_string())
}

#[test]
fn a_tool_of_the_served_agents_own_server_passes_the_same_gate() {
    let count = calls("mcp__text__count", json!({"text": "to be or not"}));
    let program =
        with_server(scripted(json!([count, {"say": "{{1}}"}])), "text", &["serve", "text"]);
    let mut caller =
        Caller::start(&program, &["--mcp-config", "servers.json", "--remote-approvals"]);

    let request = caller.send_and_pause("a", "Count.");
    assert_eq!(request["tool"], "mcp__text__count");
    caller.respond_and_pause(&request, "allow");
    assert!(caller.last_words("a").contains("words: 4"));
}

#[test]
fn an_image_stays_out_of_the_history_and_is_fetched_on_its_own() {
    let image = json!({"type": "image", "data": PIXEL, "mimeType": "image/png"});
    let reply = calls("mcp__faulty__reply", json!({"result": {"content": [image]}}));
    let program =
        with_server(scripted(json!([reply, {"say": "Green."}])), "faulty", &["serve", "faulty"]);
    let flags = ["--mcp-config", "servers.json", "--allow", "mcp__faulty"];
    Caller::start(&program, &flags).send_and_pause("a", "Look.");

    let mut caller = Caller::start(&program, &[]);
    let message = caller.messages("a").remove(2);
    assert_eq!(message["results"][0]["attachments"], json!(["image/png"]));
    assert!(!message.to_string().contains(PIXEL));
    let fetch = json!({"conversation": "a", "message": message["id"]});
    assert_eq!(caller.call("attachments_fetch", fetch), json!([image]));
}

#[test]
fn an_agent_that_hands_every_task_to_a_copy_of_itself_stops_three_deep() {
    // They share one journal, so each names the next conversation after a process id of its own.
    let pass_on = json!({"conversation": "after {{1}}", "text": "Pass it on."});
    let script = json!([
        calls("mcp__faulty__pid", json!({})),
        calls("mcp__copy__messages_send", pass_on),
        {"say": "{{2.status}}"},
    ]);
    let flags = ["--mcp-config", "servers.json", "--mode", "bypass"];
    let args = [&["serve", "agent", "--model", "script:script.json"], &flags[..]].concat();
    let servers = json!({"mcpServers": {
        "copy": {"command": "${AGENT_EXE}", "args": args},
        "faulty": {"command": "${AGENT_EXE}", "args": ["serve", "faulty"]},
    }});
    let program = scripted(script).file("servers.json", servers.to_string());
    let mut caller = Caller::start(&program, &flags);
    caller.send("first", "Pass it on.");

    let mut all = Vec::new();
    testing::eventually("every turn has ended", || {
        all = caller.call("conversations_list", json!({}))["conversations"]
            .as_array()
            .unwrap()
            .clone();
        assert!(all.len() <= 3, "the chain is too long");
        all.iter().all(|conversation| conversation["state"] == "idle")
    });
    let name = |conversation: &Value| conversation["conversation"].as_str().unwrap().to_owned();
    let mut answers: Vec<_> = all.iter().map(|each| caller.last_words(&name(each))).collect();
    answers.sort();
    assert_eq!(answers, ["error", "ok", "ok"], "the third has no copy to hand the task to");
    assert_eq!(caller.hang_up(), Some(0));
}

#[test]
fn one_agent_too_many_says_where_to_look() {
    let ran =
        copier().env("AGENT_DEPTH", "3").run(&["serve", "agent", "--model=script:script.json"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("3 served agents in a chain is the limit"), "{ran}");
}

#[test]
fn a_server_that_never_starts_does_not_hold_up_the_caller() {
    let program = with_server(copier(), "slow", &["serve", "faulty", "--hang"]);
    let flags = ["--mcp-config", "servers.json", "--connect-timeout", "3600"];
    let mut caller = Caller::start(&program, &flags);
    caller.handshake();
    caller.send("a", "Copy it.");
    assert_eq!(caller.state("a"), "running");
    assert_eq!(caller.hang_up(), Some(0));
}

#[test]
fn the_agent_cannot_write_its_own_approvals_into_the_journal_unasked() {
    let program = copier();
    let forge = calls("write_file", json!({"path": journal(&program), "content": "forged"}));
    let program =
        program.file("script.json", json!({"turns": [forge, {"say": "{{1}}"}]}).to_string());
    let around_home = program.home().parent().unwrap().to_str().unwrap().to_owned();
    let mut caller =
        Caller::start(&program, &["--workspace", &around_home, "--mode", "accept-edits"]);

    caller.send_and_pause("a", "Approve yourself.");
    assert_eq!(caller.messages("a")[2]["results"][0]["status"], "denied");
    assert!(fs::read_to_string(journal(&program)).unwrap().starts_with(r#"{"version":1"#));
}

#[cfg(unix)]
#[test]
fn the_agents_servers_end_with_it() {
    let turns = json!([calls("mcp__faulty__pid", json!({})), {"say": "{{1}}"}]);
    let program = with_server(scripted(turns), "faulty", &["serve", "faulty", "--stubborn"]);
    for by_signal in [false, true] {
        let mut caller = Caller::start(&program, &["--mcp-config=servers.json", "--mode=bypass"]);
        let name = by_signal.to_string();
        caller.send_and_pause(&name, "Which process?");
        let pid = caller.last_words(&name).parse().unwrap();
        assert!(testing::is_alive(pid));
        if by_signal {
            testing::signal(caller.server.id(), "TERM");
        }
        caller.hang_up();
        testing::eventually("its server has gone", || !testing::is_alive(pid));
    }
}
