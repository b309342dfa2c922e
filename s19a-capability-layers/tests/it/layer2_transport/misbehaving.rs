//! One table of bad replies, over every transport. Each must end the same way on all of them.

use insta::assert_snapshot;
use serde_json::{Value, json};
use web_servers::Showcase;

use super::bridge::{EVERY_WAY, Way, faulty};
use crate::{Rig, run, s19a_with, sites};

fn line(line: &str) -> Value {
    json!({"line": line})
}

fn result(result: &str) -> Value {
    line(&format!(r#"{{"jsonrpc":"2.0","id":$ID,"result":{result}}}"#))
}

fn text(text: &str) -> Value {
    result(&format!(r#"{{"content":[{{"type":"text","text":{text}}}]}}"#))
}

fn data(data: &str) -> Value {
    result(&format!(r#"{{"content":[],"structuredContent":{data}}}"#))
}

fn filled(mut reply: Value, fill: &str, times: usize) -> Value {
    (reply["fill"], reply["times"]) = (fill.into(), times.into());
    reply
}

fn table() -> Vec<(&'static str, Value)> {
    let hi = text(r#""hi""#)["line"].as_str().unwrap().to_owned();
    let notice = r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#;
    let floats = json!({"x": 94.52706955539223, "big": u64::MAX, "small": 5e-324});
    let id_last = r#"{"result":{"content":[],"x":"$FILL"},"jsonrpc":"2.0","id":$ID}"#;
    vec![
        (
            "numbers, there and back",
            json!({"result": {"content": [], "structuredContent": floats}}),
        ),
        ("numbers past 64 bits", data(r#"{"n":25000000000000000001,"x":1e999}"#)),
        ("half an emoji", text(r#""cut \ud83d""#)),
        ("not UTF-8", text(r#""caf$BYTE""#)),
        ("a log glued on", line(&format!("Loading {{1}}...{hi}done"))),
        ("two messages in one", line(&format!("{notice}{hi}"))),
        ("no `jsonrpc`", line(r#"{"id":$ID,"result":{"content":[]}}"#)),
        ("the id as text", line(&hi.replace("$ID", r#""$ID""#))),
        ("an error as text", line(r#"{"jsonrpc":"2.0","id":$ID,"error":"down"}"#)),
        ("a number as text", text("42")),
        ("a bad hint", text(r#""kept","annotations":7"#)),
        ("an odd `isError`", result(r#"{"content":[],"isError":"yes"}"#)),
        ("no content", result("{}")),
        ("NaN", data("NaN")),
        ("neither result nor error", line(r#"{"jsonrpc":"2.0","id":$ID}"#)),
        ("too deep", data(&("[".repeat(200) + &"]".repeat(200)))),
        ("too many values", filled(data("[$FILL0]"), "0,", 3_000_000)),
        ("too long", filled(line(id_last), "0123456789", 1_700_000)),
    ]
}

/// What came of each row, and what was mended for it. `name` keeps the records apart.
async fn transcript(way: Way) -> String {
    let name = format!("table{way:?}");
    let rig = Rig::with(json!({&name: faulty(way, "", |_| None).await}), |_| {}).await;
    let pid = rig.call_on(&name, "pid", json!({})).await;
    let mut transcript = String::new();
    for (label, reply) in table() {
        let earlier = wire::mends(&name).len();
        transcript += &format!("{label}\n    {}\n", rig.call_on(&name, "reply", reply).await);
        for mend in &wire::mends(&name)[earlier..] {
            transcript += &format!("    {:?}: {}\n", mend.kind, mend.what);
        }
        assert_eq!(rig.call_on(&name, "pid", json!({})).await, pid, "{way:?}: {label}");
    }
    assert_eq!(rig.host.server(&name).unwrap().history(), ["pending", "connected"]);
    transcript.replace(&name, "it")
}

#[tokio::test]
async fn a_bad_reply_ends_the_same_way_on_every_transport() {
    let over_stdio = transcript(Way::Stdio).await;
    assert_snapshot!(over_stdio);
    for way in &EVERY_WAY[1..] {
        assert_eq!(transcript(*way).await, over_stdio, "{way:?}");
    }
}

#[tokio::test]
async fn a_mend_is_said_once_and_wire_shows_the_real_bytes() {
    let mut reply = text(r#""caf$BYTE\ud83d""#);
    reply["stderr"] = "Traceback\nZeroDivisionError".into();
    for way in EVERY_WAY {
        let s19a = s19a_with(json!({"it": faulty(way, "", |_| None).await}));
        let ran = run(&s19a, &format!("call mcp__it__reply {reply} --mode bypass --wire")).await;
        let shown = ran.to_string().split_once("--- stderr").unwrap().1.to_owned();
        let warnings = shown.lines().filter(|line| line.starts_with("warning"));
        assert_eq!(warnings.count(), 1, "{ran}");
        let raw: Vec<_> = shown.lines().filter(|line| line.contains("it raw: ")).collect();
        assert!(raw.len() == 1 && raw[0].contains(r"caf\xe9\ud83d"), "{ran}");
        assert_eq!(shown.contains("it stderr: ZeroDivisionError"), way == Way::Stdio, "{ran}");
    }
}

#[tokio::test]
async fn odd_tools_cost_only_themselves_on_every_transport() {
    let mut lists = Vec::new();
    for way in EVERY_WAY {
        let name = format!("odd{way:?}");
        let entry = faulty(way, "--odd-tools", |_| None).await;
        let rig = Rig::with(json!({&name: entry}), |_| {}).await;
        lists.push((rig.host.server(&name).unwrap().tools().await, wire::mends(&name)));
    }
    assert!(lists.iter().all(|list| *list == lists[0]));
    let mends = lists[0].1.iter().map(|mend| format!("{:?}: {}\n", mend.kind, mend.what));
    assert_snapshot!(mends.collect::<String>());
}

#[tokio::test]
async fn our_own_servers_refuse_a_number_that_they_would_change() {
    let call = |id| {
        format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"echo","arguments":{{"text":25000000000000000001}}}}}}"#
        )
    };
    let refusal = "25000000000000000001 does not fit in 64 bits; send it as text";

    for server in ["text", "showcase"] {
        let s19a = s19a_with(json!({})).file("calls", format!("{}\n{}\n", call(1), call(2)));
        let calls = std::fs::File::open(s19a.workspace().join("calls")).unwrap();
        let stdout = s19a.command(&["serve", server]).stdin(calls).output().unwrap().stdout;
        assert_eq!(String::from_utf8(stdout).unwrap().matches(refusal).count(), 2, "{server}");
    }
    for (label, _, site) in sites(Showcase::new).await {
        let url: reqwest::Url = site.url().parse().unwrap();
        web_client::Exchange::new(label, &url, true).unwrap(); // It sets up TLS for `reqwest`.
        let post = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap()
            .post(url)
            .body(call(1));
        assert!(post.send().await.unwrap().text().await.unwrap().contains(refusal), "{label}");
    }
}
