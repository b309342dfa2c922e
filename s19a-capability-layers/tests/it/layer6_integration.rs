use std::fs;

use insta::assert_snapshot;
use models::{Message, Script, Vendor};
use s01_loop::Agent;
use s02_tools::Batch;
use s19a_capability_layers::{Host, Setup};
use serde_json::{Value, json};

use crate::{Rig, run, s19a_with, stdio};

fn rewrite(rig: &Rig, servers: Value) {
    fs::write(rig.folders.home().join("mcp.json"), json!({"mcpServers": servers}).to_string())
        .unwrap();
}

#[tokio::test]
async fn a_new_tool_reaches_the_next_request_of_every_vendor() {
    for (vendor, era) in Vendor::ALL.into_iter().flat_map(|it| [(it, "modern"), (it, "legacy")]) {
        let rig = Rig::of(stdio(&format!("showcase --era {era}")), |_| {}).await;
        // A strict script may call only what the request declares.
        let script = Script::new().call("mcp__it__unlock", json!({}));
        let script = script.call("mcp__it__shout", json!({"text": "tea"})).say("{{2}}").strict();
        let model = models::scripted(vendor, script, models::silent());
        let agent = Agent::new(model, Batch::new(rig.host.router()));

        let mut history = vec![Message::User("Go.".into())];
        let answer =
            agent.run(&mut history, &Default::default()).await.unwrap_or_else(|it| it.to_string());
        assert_eq!(answer, "TEA", "{vendor}, {era}\n{}", s01_loop::transcript(&history));
    }
}

#[tokio::test]
async fn a_resource_passes_the_gate_and_ends_as_a_standard_result() {
    let s19a = s19a_with(json!({"tea": stdio("showcase")}));
    let call = r#"call mcp__tea__resources_read {"uri":"showcase://menu"}"#;
    let (refused, allowed) =
        (run(&s19a, call).await, run(&s19a, &format!("{call} --allow mcp__tea")).await);
    assert_snapshot!(format!("{refused}{allowed}"));
    let ran = run(&s19a, &format!("{call} --allow mcp__tea__resources_read")).await;
    assert_eq!(ran.code, 0, "{ran}");
}

#[tokio::test]
async fn the_model_cannot_write_itself_a_server() {
    let s19a = s19a_with(json!({})).file("named.json", "{}").file("plugin/.mcp.json", "{}");
    let flags = "--mode accept-edits --mcp-config named.json --plugin-dir plugin";
    for (path, code) in
        [("notes.txt", 0), ("named.json", 1), ("plugin/.mcp.json", 1), (".mcp.json", 1)]
    {
        let ran =
            run(&s19a, &format!(r#"call write_file {{"path":"{path}","content":"x"}} {flags}"#))
                .await;
        assert_eq!(ran.code, code, "{ran}");
    }
}

#[tokio::test]
async fn reload_restarts_only_what_changed() {
    let servers =
        json!({"same": stdio("faulty"), "changed": stdio("faulty"), "removed": stdio("faulty")});
    let rig = Rig::with(servers, |_| {}).await;
    let pid = async |name| rig.call_on(name, "pid", json!({})).await;
    let before = [pid("same").await, pid("changed").await];

    rewrite(
        &rig,
        json!({"added": stdio("faulty"), "changed": stdio("faulty --babble"), "same": stdio("faulty")}),
    );
    let reloaded = rig.host.reload().await.unwrap();
    let mut transcript = format!(
        "added {:?}, changed {:?}, removed {:?}\n",
        reloaded.added, reloaded.changed, reloaded.removed
    );
    for name in ["same", "changed", "added", "removed"] {
        let now = pid(name).await;
        let process = match (before.contains(&now), now.starts_with("ok")) {
            (true, _) => "the same process",
            (false, true) => "a new process",
            (false, false) => "no tools",
        };
        transcript += &format!("{name}: {process}\n");
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_config_that_does_not_parse_leaves_the_servers_running() {
    let rig = Rig::of(stdio("faulty"), |_| {}).await;
    let pid = rig.call("pid", json!({})).await;
    fs::write(rig.folders.home().join("mcp.json"), "{ oops").unwrap();
    assert!(rig.host.reload().await.unwrap_err().to_string().contains("mcp.json:1:"));
    assert_eq!(rig.call("pid", json!({})).await, pid);
}

/// A wrapper script, whose child goes on when stdin is closed.
#[cfg(unix)]
fn wrapped(label: &str) -> Value {
    let line = format!(r#"trap '' TERM; "$0" serve faulty --stubborn; echo {label}"#);
    json!({"command": "sh", "args": ["-c", line, "${AGENT_EXE}"]})
}

#[cfg(unix)]
#[tokio::test]
async fn reload_leaves_no_process_behind() {
    let rig = Rig::with(json!({"changed": wrapped("1"), "removed": wrapped("1")}), |_| {}).await;
    let mut pids: Vec<u32> = Vec::new();
    for name in ["changed", "removed"] {
        pids.push(rig.call_on(name, "pid", json!({})).await[4..].parse().unwrap());
    }
    rewrite(&rig, json!({"changed": wrapped("2")}));
    rig.host.reload().await.unwrap();
    crate::until("they have gone", async || !pids.iter().copied().any(testing::is_alive)).await;
    assert!(rig.call_on("changed", "pid", json!({})).await.starts_with("ok"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_process_behind() {
    use std::io::{BufRead, BufReader, Write};
    let script = json!({"turns": [{"calls": [{"name": "mcp__it__pid", "arguments": {}}]}, {"say": "{{1}}"}]});
    let s19a = s19a_with(json!({"it": wrapped("1")})).file("script.json", script.to_string());
    let mut chat = s19a
        .command(&["chat", "--model", "script:script.json", "--mode", "bypass"])
        .spawn()
        .unwrap();
    chat.stdin.as_mut().unwrap().write_all(b"Which process?\n").unwrap();
    let answer = BufReader::new(chat.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();

    testing::signal(chat.id(), "TERM");
    chat.wait().unwrap();
    testing::eventually("the server has gone", || !testing::is_alive(answer.parse().unwrap()));
}

#[tokio::test]
async fn rules_hold_for_what_the_user_asks_of_a_server() {
    let s19a = s19a_with(json!({"tea": stdio("showcase")}));
    for (line, content, request) in [
        ("read tea showcase://tea/green", "Steep", "resources_read"),
        ("resources", "The teas", "resources_list"),
        ("mcp probe tea", "The teas", "resources_list"),
        ("prompt tea greet", "Greet", "prompts_get"),
        ("prompts", "/tea:greet", "prompts_list"),
    ] {
        for (flags, is_shown) in [
            ("--deny mcp__tea", false),
            ("--ask mcp__tea", false),
            (&format!("--deny mcp__tea__{request}"), false),
            ("--deny mcp__tea__echo --mode plan", true),
        ] {
            let ran = run(&s19a, &format!("{line} {flags}")).await;
            assert_eq!(ran.stdout.contains(content), is_shown, "{ran}");
            assert_eq!(ran.stderr.contains("refuses"), !is_shown, "{ran}");
        }
    }
}

#[test]
fn rules_hold_for_slash_commands_too() {
    let script = json!({"turns": [{"say": "The prompt was sent."}]});
    let s19a = s19a_with(json!({"tea": stdio("showcase")})).file("script.json", script.to_string());
    let typed = "/read tea showcase://menu\n/resources\n/prompts\n/tea:greet\n";
    let ran = s19a
        .run_with_input(&["chat", "--model", "script:script.json", "--deny", "mcp__tea"], typed);
    assert!(ran.stdout.is_empty() && ran.stderr.matches("refuses").count() == 4, "{ran}");
}

#[test]
fn reload_with_a_name_restarts_that_server_and_no_other() {
    let pids = json!({"calls": [{"name": "mcp__it__pid", "arguments": {}}, {"name": "mcp__other__pid", "arguments": {}}]});
    let script = json!({"turns": [pids, {"say": "{{1}}\n{{2}}"}, pids, {"say": "{{3}}\n{{4}}"}]});
    let s19a = s19a_with(json!({"it": stdio("faulty"), "other": stdio("faulty")}))
        .file("script.json", script.to_string());
    let chat = ["chat", "--model", "script:script.json", "--mode", "bypass"];
    let ran = s19a.run_with_input(&chat, "Go.\n/reload it\nAgain.\n/reload nope\n");
    let [it, other, told, it_after, other_after] = ran.stdout.lines().collect::<Vec<_>>()[..]
    else {
        panic!("{ran}");
    };
    assert!(it != it_after && other == other_after && told == crate::STATE_LOST, "{ran}");
    assert!(ran.stderr.contains("there is no server `nope`"), "{ran}");
}

#[tokio::test]
async fn a_host_takes_the_native_tools_that_it_is_given() {
    use s02_tools::Dispatch;
    let folders = s19a_with(json!({"it": stdio("faulty")}));
    let setup = Setup::new(&folders.workspace(), &folders.home(), crate::EXE.as_ref()).unwrap();
    let host = Host::with_tools(setup, servers::text_tools().unwrap()).await.unwrap();
    host.start().await;
    let tools = host.router().list().await;
    let has = |name| tools.iter().any(|tool| tool.name == name);
    assert!(has("sha256") && has("mcp__it__echo") && !has("bash"));
}
