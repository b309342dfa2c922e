//! Checkpoints that only the exercises need.

use std::time::Duration;

use insta::assert_snapshot;
use s02_tools::{Dispatch, Pool};
use s19_mcp::{MCPClient, Router, Timeouts};
use serde_json::json;

use crate::{connect, launch, object, s19_with, with_servers};

#[tokio::test]
async fn silence_ends_in_a_timeout() {
    let timeouts = Timeouts { call: Duration::from_millis(100), ..Timeouts::default() };
    let client = MCPClient::connect("sleepy", &launch("faulty"), timeouts).await.unwrap();
    let call = client.call_tool("hang", object(json!({})));
    let Ok(output) = tokio::time::timeout(Duration::from_secs(3), call).await else {
        panic!(
            "the server is silent. The time allowed is 100 ms, and after 3 s the call still waits"
        );
    };
    let said = output.text();
    let said =
        if said.contains("sleepy") { "(words of your own, which name `sleepy`)" } else { &said };
    assert_snapshot!(format!("server `sleepy` is asked to hang\n    {}: {said}", output.status));
}

#[tokio::test]
async fn the_deadline_covers_the_listing() {
    let timeouts = Timeouts { connect: Duration::from_millis(500), ..Timeouts::default() };
    let launch = launch("faulty --ignore tools/list");
    let connect =
        tokio::time::timeout(Duration::from_secs(5), MCPClient::connect("db", &launch, timeouts));
    let ending = match connect.await {
        Ok(Ok(_)) => "connected, with no list".into(),
        Ok(Err(why)) => format!("error: {why:#}"),
        Err(_) => "still waiting, long after the deadline".into(),
    };
    assert_snapshot!(format!("a server says hello, and never lists its tools\n    {ending}"));
}

#[tokio::test]
async fn a_server_with_no_tools_is_not_asked_for_any() {
    // If it were asked, it would list some.
    let client = connect("library", r#"faulty --declare {"resources":{}}"#).await;
    let tools = client.list_tools().await.unwrap().tools;
    assert_snapshot!(format!("a server that declares only resources: {} tools", tools.len()));
}

#[test]
fn a_refused_tool_costs_only_itself() {
    let tool = |name, kind| json!({"name": name, "inputSchema": {"type": kind}});
    let server =
        format!("faulty --also {} --also {}", tool("x_bad", "string"), tool("x_good", "object"));
    let ran = s19_with(&[("s", &server), ("x_dates", "calendar")]).run(&with_servers(&["tools"]));
    let names = ran.stdout.lines().filter_map(|line| line.split(' ').next());
    let listed: Vec<_> = names.filter(|name| name.contains("__x_")).collect();
    let said =
        if ran.stderr.contains("warning") { "(a warning, in any words)" } else { "(nothing)" };
    assert_snapshot!(format!(
        "the pool refuses x_bad\n{said}\n\nlisted after it:\n{}",
        listed.join("\n")
    ));
}

#[tokio::test]
async fn the_table_knows_each_owner() {
    let router = Router::new(
        Pool::default(),
        vec![connect("a.b", "faulty").await, connect("a_b", "faulty").await],
    )
    .await;
    let names = s19_mcp::prefixed(&[("a.b", "echo"), ("a_b", "echo")]);
    let listed = router.list().await;
    let mut text = "server `a.b` has a tool `echo`, and so has server `a_b`\n\
        they clash: both want the name mcp__a_b__echo, so the first must get another\n\n"
        .to_owned();
    for name in &names {
        let source = json!(router.source(name));
        let owner = if source["source"] == "mcp" {
            format!("belongs to server {}, which calls it {}", source["server"], source["tool"])
        } else if listed.iter().any(|tool| tool.name == *name) {
            "is in the pool, but not in `sources`".into()
        } else {
            "is not in the table".into()
        };
        text += &format!("{name}\n    {owner}\n");
    }
    assert_snapshot!(text);
}

#[test]
fn every_way_in_passes_the_gate() {
    let arguments = json!({"text": "one two"});
    let mut text = "with --deny mcp__text__count:\n".to_owned();
    for tool in ["mcp__text__count", "mcp__text__sha256"] {
        let script = json!({"turns": [{"calls": [{"name": tool, "arguments": arguments}]}, {"say": "{{1}}"}]});
        let s19 = s19_with(&[("text", "text")]).file("script.json", script.to_string());
        for (who, words) in [
            ("the model", ["ask", "Go.", "--model=script:script.json"]),
            ("`call`", ["call", tool, &arguments.to_string()]),
        ] {
            let ran =
                s19.run(&with_servers(&[&words[..], &["--deny", "mcp__text__count"]].concat()));
            let ending = match ran.code {
                _ if ran.stdout.contains("Not run") => "is refused",
                0 => "runs",
                _ => &ran.stderr,
            };
            text += &format!("{tool}, from {who}: {ending}\n");
        }
    }
    assert_snapshot!(text);
}

#[test]
fn the_server_is_told_who_we_are() {
    let wire = s19_with(&[("text", "text")]).run(&with_servers(&["tools", "--wire"])).stderr;
    let name = wire.split(r#"clientInfo":{"name":""#).nth(1).and_then(|it| it.split('"').next());
    assert_snapshot!(format!("the name in `client_info`: {}", name.unwrap_or("none was sent")));
}

#[tokio::test]
async fn the_client_owns_its_server() {
    let client = connect("db", "faulty").await;
    let output = client.call_tool("crash", object(json!({}))).await;
    assert_snapshot!(crate::shown(&output));
}

#[tokio::test]
async fn a_listed_tool_keeps_its_three_facts() {
    let tools = connect("dates", "calendar").await.list_tools().await.unwrap().tools;
    assert_snapshot!(terminal::pretty_json(&json!(tools)));
}
