use std::time::Duration;

use insta::assert_snapshot;
use models::Status;
use s19_mcp::{MCPClient, Timeouts};
use serde_json::json;

use crate::{connect, launch, object, shown, tool_names};

async fn failure(launch: &config::Stdio, timeouts: Timeouts) -> String {
    format!("{:#}", MCPClient::connect("db", launch, timeouts).await.err().expect("it fails"))
}

#[tokio::test]
async fn connect_speaks_both_eras() {
    let mut text = String::new();
    for server in ["text", "faulty"] {
        let client = connect(server, server).await;
        let version = &client.service().peer_info().unwrap().protocol_version;
        text += &format!("{server} speaks {version}: {}\n", tool_names(&client).await.join(", "));
    }
    assert_snapshot!(text);
}

#[tokio::test]
async fn list_tools_follows_the_pages() {
    let mut text = String::new();
    let faulty = ["--tools 250", "--same-cursor", "--paginate", "--bad-cursor"];
    for server in ["calendar".into()].into_iter().chain(faulty.map(|it| format!("faulty {it}"))) {
        let mut timeouts = Timeouts::default();
        if server.ends_with("--same-cursor") {
            // Two pages show that this list has no end, so there is no need to wait long.
            timeouts.connect = Duration::from_secs(5);
        }
        let launch = launch(&server);
        let listing =
            async { MCPClient::connect("s", &launch, timeouts).await?.list_tools().await };
        let tools = match listing.await {
            Ok(listing) => listing.tools,
            Err(why) => panic!("the tools of `{server}` were not listed: {why:#}"),
        };
        let last = tools.last().map_or("nothing", |tool| &tool.name);
        text += &format!("{server}: {} tools, ending with {last}\n", tools.len());
    }
    assert_snapshot!(text);
}

#[tokio::test]
async fn call_tool_turns_every_ending_into_an_output() {
    let (text, faulty) = (connect("text", "text").await, connect("faulty", "faulty").await);
    let calls = [
        (&text, "count", json!({"text": "to be or not"})),
        (&text, "count", json!({})),
        (&text, "no_such_tool", json!({})),
        (&faulty, "crash", json!({})),
        (&faulty, "echo", json!({"text": "anyone there?"})),
        (&text, "sha256", json!({"text": "still here"})),
    ];
    let mut transcript = String::new();
    for (client, tool, arguments) in calls {
        transcript += &format!("{tool} {arguments}\n");
        transcript += &shown(&client.call_tool(tool, object(arguments)).await);
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_call_that_hangs_times_out() {
    let timeouts = Timeouts { call: Duration::from_millis(200), ..Timeouts::default() };
    let client = MCPClient::connect("db", &launch("faulty"), timeouts).await.unwrap();
    assert_snapshot!(shown(&client.call_tool("hang", object(json!({}))).await));

    // The connection is still good: with no timeout in the way, the next call is answered.
    let next = rmcp::model::CallToolRequestParams::new("pid");
    assert!(client.service().call_tool(next).await.is_ok());
}

#[tokio::test]
async fn a_flood_does_not_starve_the_timeout_or_another_server() {
    let timeouts = Timeouts { call: Duration::from_millis(500), ..Timeouts::default() };
    let quiet = connect("quiet", "text").await;
    for line in [
        "plain noise",
        r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}"#,
        r#"{"jsonrpc":"2.0","id":"p","method":"ping"}"#,
    ] {
        let loud = MCPClient::connect("loud", &launch("faulty"), timeouts).await.unwrap();
        assert_ne!(loud.call_tool("flood", object(json!({"line": line}))).await.status, Status::Ok);
        assert_eq!(quiet.call_tool("count", object(json!({"text": "a"}))).await.status, Status::Ok);
    }
}

#[tokio::test]
async fn a_server_that_dies_at_the_start_shows_its_stderr() {
    assert_snapshot!(failure(&launch("faulty --crash"), Timeouts::default()).await);
}

#[tokio::test]
async fn a_server_that_never_answers_is_given_up_on() {
    let timeouts = Timeouts { connect: Duration::from_millis(300), ..Timeouts::default() };
    let why = failure(&launch("faulty --hang"), timeouts).await;
    assert!(why.starts_with("it was not ready within 300ms (--connect-timeout)"), "{why}");
}

#[tokio::test]
async fn a_whole_command_line_in_command_is_explained() {
    let launch = config::Stdio { command: "my-server --stdio".into(), ..launch("text") };
    assert_snapshot!(failure(&launch, Timeouts::default()).await);
}

#[tokio::test]
async fn servers_with_bad_manners_still_work() {
    // `--late` takes the 10 s after which the probe for the new era gives up.
    for server in ["faulty --babble", "faulty --fragile", "faulty --late", "faulty --bad-cursor"] {
        let output =
            connect("s", server).await.call_tool("echo", object(json!({"text": "hi"}))).await;
        assert_eq!(output.text(), "hi", "{server}");
    }
}

#[cfg(unix)]
mod behind_a_wrapper_script {
    use testing::{eventually, is_alive, signal};

    use super::*;

    async fn wrapped(script: &str) -> (MCPClient, u32) {
        let args = ["-c", script, crate::EXE].map(Into::into).to_vec();
        let launch = config::Stdio { command: "sh".into(), args, ..launch("faulty") };
        let client = MCPClient::connect("s", &launch, Timeouts::default()).await.unwrap();
        let pid = client.call_tool("pid", object(json!({}))).await.text().parse().unwrap();
        (client, pid)
    }

    #[tokio::test]
    async fn close_ends_a_grandchild_that_ignores_its_stdin() {
        let (client, pid) = wrapped(r#""$0" serve faulty --stubborn; true"#).await;
        client.close().await;
        eventually("the server is gone", || !is_alive(pid));
    }

    #[tokio::test]
    async fn a_death_is_noticed_though_a_grandchild_holds_the_pipe() {
        let (client, pid) = wrapped(r#"sleep 999 & exec "$0" serve faulty"#).await;
        signal(pid, "KILL");
        let output = client.call_tool("hang", object(json!({}))).await;
        assert!(output.text().starts_with("server `s` has stopped"), "{}", output.text());
    }
}
