mod bridge;
mod misbehaving;
mod over_http;

use std::sync::{Arc, Mutex};

use insta::assert_snapshot;
use serde_json::{Value, json};
use web_servers::{Era, Showcase, Site};

use crate::{Rig, canned, every_kind, http, run, s19a_with, stdio};

const STREAM: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n";

async fn problem(entry: Value) -> String {
    let rig = Rig::of(entry, |_| {}).await;
    rig.it().problem(&rig.it().start().await).unwrap_or_else(|| "none".into())
}

#[tokio::test]
async fn every_transport_and_era_gives_the_same_answer() {
    let (entries, _sites) = every_kind().await;
    for (label, entry) in entries {
        let rig = Rig::of(entry, |_| {}).await;
        assert_eq!(
            rig.call("echo", json!({"text": "naïve\n🍵"})).await,
            "ok: naïve\n🍵",
            "{label}"
        );
    }
}

#[tokio::test]
async fn a_new_server_that_starts_slowly_is_still_found_out() {
    let rig = Rig::of(stdio("faulty --late"), |setup| setup.timeouts.connect *= 4).await;
    assert_eq!(rig.call("echo", json!({"text": "here"})).await, "ok: here");
}

#[tokio::test]
async fn headers_go_with_every_request_and_are_never_shown() {
    for site in [Site::streamable(Showcase::new), Site::sse(Showcase::new)] {
        let site = site.require_header("x-api-key", "key-of-the-tea-room").start().await.unwrap();
        let s19a =
            s19a_with(json!({"it": {"url": site.url(), "headers": {"X-Api-Key": "${TEA_KEY}"}}}));

        let s19a = s19a.env("TEA_KEY", "key-of-the-tea-room");
        let ran = run(&s19a, r#"call mcp__it__echo {"text":"in"} --mode bypass --wire"#).await;
        assert!(ran.code == 0 && !ran.to_string().contains("key-of"), "{ran}");

        let ran = run(&s19a.env("TEA_KEY", "key-of-another-room"), "mcp list").await;
        assert!(
            ran.stdout.contains("needs-auth") && ran.stdout.contains("check its `headers`"),
            "{ran}"
        );
    }
}

#[tokio::test]
async fn an_expired_session_is_begun_again_and_the_call_goes_through() {
    let site = Site::streamable(Showcase::new).era(Era::Legacy).start().await.unwrap();
    let rig = Rig::of(json!({"url": site.url()}), |_| {}).await;
    for text in ["once", "twice"] {
        site.expire_sessions().await;
        let answer = rig.call("echo", json!({"text": text})).await;
        assert_eq!(answer, format!("ok: {}\n{text}", crate::STATE_LOST));
    }
    assert_eq!(rig.it().history(), ["pending", "connected"]);
}

#[tokio::test]
async fn keys_are_never_sent_on_to_another_host() {
    let visits = Arc::new(Mutex::new(0));
    let counted = visits.clone();
    let other = canned(move |_| {
        *counted.lock().unwrap() += 1;
        http("202 Accepted", "Server: other", "")
    });
    let other = other.await;
    let (to, endpoint) =
        (format!("Location: {other}/mcp"), format!("event: endpoint\ndata: {other}/post\n\n"));
    let redirects = canned(move |_| http("307 Temporary Redirect", &to, "")).await;
    let points_away = canned(move |_| format!("{STREAM}{endpoint}")).await;

    let mut transcript = String::new();
    for url in
        [format!("{redirects}/mcp"), format!("{redirects}/sse"), format!("{points_away}/sse")]
    {
        let entry = json!({"url": url, "headers": {"X-Key": "mine"}});
        transcript += &(problem(entry).await.replace(&other, "<other>") + "\n");
    }
    assert_snapshot!(transcript);
    assert_eq!(*visits.lock().unwrap(), 0);
}

#[tokio::test]
async fn a_wrong_url_or_type_is_named_as_such() {
    let (new, mut old) =
        (Site::streamable(Showcase::new).start(), Site::sse(Showcase::new).start().await.unwrap());
    let new = new.await.unwrap();
    let page = canned(|_| http("200 OK", "Content-Type: text/html", "<h1>Tea</h1>")).await;
    let mut transcript = String::new();
    for (label, entry) in [
        ("sse, taken for http", json!({"type": "http", "url": old.url()})),
        ("http, taken for sse", json!({"type": "sse", "url": new.url()})),
        ("a web page", json!({"url": page})),
    ] {
        transcript += &format!("{label}: {}\n", problem(entry).await);
    }
    old.stop().await;
    transcript += &format!("down: {}\n", problem(json!({"url": old.url()})).await);
    assert_snapshot!(transcript);
}

/// The stream is written out here, so that it can have all that real ones have.
#[tokio::test]
async fn the_stream_may_hold_more_than_messages() {
    let reply = |id, result| json!({"jsonrpc": "2.0", "id": id, "result": result});
    let info = json!({"name": "old", "version": "1"});
    let hello = reply(
        1,
        json!({"protocolVersion": "2024-11-05", "capabilities": {"prompts": {}}, "serverInfo": info}),
    );
    let trap =
        json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -1, "message": "this was a ping"}});
    let refusal = json!({"jsonrpc": "2.0", "id": 0, "error": {"code": -32601, "message": "What?"}});

    let mut transcript = String::new();
    for (label, events) in [
        ("named", format!("event: message\ndata: {refusal}\n\nevent: message\ndata: {hello}\n\n")),
        ("unnamed", format!("data: {refusal}\r\n\r\ndata: {hello}\r\n\r\n")),
        (
            "noisy",
            format!(
                "data: {refusal}\n\n: hi\n\nevent: ping\ndata: {trap}\n\ndata: oops\n\ndata: {hello}\n\n"
            ),
        ),
    ] {
        let origin = canned(move |request| match request.starts_with("GET") {
            true => format!("{STREAM}event: endpoint\ndata: post\n\n{events}"),
            false => http("200 OK", "Content-Type: text/plain", "OK"),
        });
        let rig = Rig::of(json!({"url": origin.await + "/sse"}), |_| {}).await;
        transcript += &format!("{label}: {}\n", rig.it().history()[1]);
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_message_may_also_come_in_the_reply_to_a_post() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    // Its stream stays open and silent. It refuses each request in the reply to the POST.
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/sse", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let mut streams = Vec::new();
        while let Ok((mut socket, _)) = listener.accept().await {
            let mut bytes = Vec::new();
            let reply = loop {
                assert_ne!(socket.read_buf(&mut bytes).await.unwrap(), 0);
                let text = String::from_utf8_lossy(&bytes);
                let Some((head, body)) = text.split_once("\r\n\r\n") else { continue };
                if head.starts_with("GET") {
                    break format!("{STREAM}event: endpoint\ndata: post\n\n");
                } else if let Ok(request) = serde_json::from_str::<Value>(body) {
                    let error = json!({"code": -32601, "message": "We are closed."});
                    let refusal = json!({"jsonrpc": "2.0", "id": request["id"], "error": error});
                    break http("200 OK", "Content-Type: application/json", &refusal.to_string());
                }
            };
            socket.write_all(reply.as_bytes()).await.unwrap();
            streams.push(socket);
        }
    });
    let patience = std::time::Duration::from_secs(5);
    let rig =
        Rig::of(json!({"type": "sse", "url": url}), |setup| setup.timeouts.connect = patience)
            .await;
    let s19a_capability_layers::State::Failed { error, .. } = rig.it().state() else {
        panic!("it should be refused")
    };
    assert_snapshot!(error);
}

/// A server of the old era that answers `method` with `refusal`, after `grace` proper answers.
/// It comes with a count of the requests for that method.
async fn refusing(
    method: &'static str,
    grace: usize,
    refusal: String,
) -> (String, Arc<Mutex<usize>>) {
    let calls = Arc::new(Mutex::new(0));
    let counted = calls.clone();
    let origin = canned(move |request| {
        let body = request.split_once("\r\n\r\n").unwrap().1;
        let request: Value = serde_json::from_str(body).unwrap_or_default();
        if request["method"] == method {
            let mut count = counted.lock().unwrap();
            *count += 1;
            if *count > grace {
                return refusal.clone();
            }
        }
        let result = match request["method"].as_str().unwrap_or_default() {
            "initialize" => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "it", "version": "1"},
            }),
            "tools/list" => {
                json!({"tools": [{"name": "send", "inputSchema": {"type": "object"}}], "ttlMs": 1})
            }
            "notifications/initialized" => return http("202 Accepted", "Server: it", ""),
            _ => return http("400 Bad Request", "Server: it", ""),
        };
        let reply = json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
        http("200 OK", "Content-Type: application/json", &reply.to_string())
    });
    (origin.await + "/mcp", calls)
}

#[tokio::test]
async fn a_call_that_is_accepted_where_no_reply_can_come_does_not_wait() {
    let (url, _) = refusing("tools/call", 0, http("202 Accepted", "Server: it", "")).await;
    let answer = Rig::of(json!({"url": url}), |_| {}).await.call("send", json!({})).await;
    assert!(answer.contains("with HTTP 202 Accepted and no reply"), "{answer}");
}

#[tokio::test]
async fn a_call_that_fails_over_http_says_whether_it_may_have_run_and_is_sent_once() {
    let huge = format!("\"{}\"", "x".repeat(17 << 20));
    let mut transcript = String::new();
    for refusal in [
        http("504 Gateway Timeout", "Server: proxy", ""),
        http("429 Too Many Requests", "Retry-After: 30", ""),
        http("413 Payload Too Large", "Server: proxy", ""),
        http("200 OK", "Content-Type: application/json", &huge),
        http("200 OK", "Content-Type: text/event-stream", &format!("data: {huge}\n\n")),
    ] {
        let (url, calls) = refusing("tools/call", 0, refusal).await;
        let rig = Rig::of(json!({"url": url}), |_| {}).await;
        transcript += &(rig.call("send", json!({})).await + "\n\n");
        assert_eq!(*calls.lock().unwrap(), 1, "{transcript}");
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_list_that_cannot_be_refreshed_does_not_cost_the_connection() {
    for status in ["503 Service Unavailable", "429 Too Many Requests", "400 Bad Request"] {
        let (url, lists) = refusing("tools/list", 1, http(status, "Server: proxy", "")).await;
        let rig = Rig::of(json!({"url": url}), |_| {}).await;
        crate::until("the list is asked for again", async || {
            assert_eq!(rig.it().tools().await.len(), 1);
            *lists.lock().unwrap() > 1
        })
        .await;
        assert_eq!(rig.it().history(), ["pending", "connected"], "{status}");
    }
}
