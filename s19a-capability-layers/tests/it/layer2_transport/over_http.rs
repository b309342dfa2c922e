//! What can go wrong only over HTTP.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use insta::assert_snapshot;
use rmcp::transport::auth::AuthorizationMetadata;
use serde_json::{Value, json};

use super::bridge::{EVERY_WAY, Request, STREAM, Way, faulty};
use crate::{Rig, canned, http, until};

const JSON: &str = "Content-Type: application/json";

fn error(id: &Value, code: i32, message: &str) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}).to_string()
}

fn reply(request: &Request, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": request.message["id"], "result": result}).to_string()
}

async fn echo(rig: &Rig) -> String {
    rig.call("echo", json!({"text": "here"})).await
}

#[tokio::test]
async fn however_the_probe_is_refused_initialize_is_tried() {
    for way in [Way::Json, Way::Sse] {
        for refusal in [
            http("500 Internal Server Error", "Server: java", "Missing handler"),
            http("500 Internal Server Error", JSON, &error(&Value::Null, -32603, "No handler")),
            http("501 Not Implemented", "Server: old", ""),
            http("400 Bad Request", JSON, &error(&"server-error".into(), -32600, "No session")),
            http("403 Forbidden", "Server: firewall", ""),
            String::new(), // The socket is closed with no answer.
        ] {
            let label = format!("{way:?}: {refusal}");
            let entry = faulty(way, "", move |request| {
                let version = &request.message["params"]["protocolVersion"];
                assert!(version.is_null() || version == "2025-11-25", "{version}");
                (request.message["method"] == "server/discover").then(|| refusal.clone())
            });
            let rig = Rig::of(entry.await, |_| {}).await;
            assert_eq!(echo(&rig).await, "ok: here", "{label}");
        }
    }
}

#[tokio::test]
async fn every_request_has_a_user_agent_and_so_does_a_login() {
    for way in &EVERY_WAY[1..] {
        let firewall = |request: &Request| {
            let is_known = request.head.contains("user-agent: loop-to-mcp/");
            (!is_known).then(|| http("403 Forbidden", "Server: firewall", ""))
        };
        let rig = Rig::of(faulty(*way, "", firewall).await, |_| {}).await;
        assert_eq!(echo(&rig).await, "ok: here");
    }

    let heads = Arc::new(Mutex::new(Vec::new()));
    let seen = heads.clone();
    let entry = faulty(Way::Json, "", move |request| {
        seen.lock().unwrap().push(request.head.clone());
        let status =
            if request.head.contains(" /mcp ") { "401 Unauthorized" } else { "404 Not Found" };
        Some(http(status, "Server: it", ""))
    });
    Rig::of(entry.await, |_| {}).await.it().log_in().await.unwrap_err();
    let heads = heads.lock().unwrap();
    assert!(heads.iter().any(|head| head.starts_with("post /register")), "{heads:?}");
    assert!(heads.iter().all(|head| head.contains("user-agent: loop-to-mcp/")), "{heads:?}");
}

#[tokio::test]
async fn a_server_on_the_internet_cannot_point_a_login_at_this_machine() {
    let visited = Arc::new(AtomicBool::new(false));
    let seen = visited.clone();
    let origin = canned(move |_| {
        seen.store(true, Ordering::Relaxed);
        http("404 Not Found", "Server: it", "")
    });
    let origin = origin.await;
    for origin in [origin.replace("127.0.0.1", "localhost"), origin] {
        // Nothing is sent to this server: what it would have said is set by hand.
        let mut oauth =
            web_client::oauth(&"https://mcp.invalid".parse().unwrap(), false).await.unwrap();
        let mut issuer = AuthorizationMetadata::default();
        issuer.registration_endpoint = Some(origin + "/register");
        oauth.set_metadata(issuer);
        let refused = oauth.register_client("it", "http://127.0.0.1/callback", &[]).await;
        let why = format!("{:#}", anyhow::Error::from(refused.unwrap_err()));
        assert!(why.contains("has no public address"), "{why}");
    }
    assert!(!visited.load(Ordering::Relaxed));
}

#[tokio::test]
async fn however_an_old_session_is_refused_a_new_one_is_begun() {
    let refusals: [fn(&Value) -> String; 5] = [
        |_| http("400 Bad Request", JSON, &error(&Value::Null, -32000, "Bad Request")),
        |_| http("400 Bad Request", JSON, &error(&"server-error".into(), -32600, "No such id")),
        |id| http("400 Bad Request", JSON, &error(id, -32000, "No valid session ID provided")),
        |_| http("400 Bad Request", "Server: it", "Invalid or missing session ID"),
        |_| http("404 Not Found", "Server: it", ""),
    ];
    for refusal in refusals {
        let restarted = Arc::new(AtomicBool::new(false));
        let forgets = restarted.clone();
        let entry = faulty(Way::Json, "", move |request| {
            if request.message["method"] == "initialize" {
                forgets.store(false, Ordering::Relaxed);
            }
            forgets.load(Ordering::Relaxed).then(|| refusal(&request.message["id"]))
        });
        let rig = Rig::of(entry.await, |_| {}).await;
        assert_eq!(echo(&rig).await, "ok: here");
        restarted.store(true, Ordering::Relaxed);
        let answer = echo(&rig).await;
        assert!(answer.starts_with("ok: ") && answer.contains("here"), "{answer}");
        assert!(!restarted.load(Ordering::Relaxed));
    }
}

#[tokio::test]
async fn a_server_that_has_no_route_for_a_stream_keeps_its_session() {
    let methods = Arc::new(Mutex::new(Vec::new()));
    let seen = methods.clone();
    let entry = faulty(Way::Json, "", move |request| {
        seen.lock().unwrap().push(request.message["method"].clone());
        request.head.starts_with("get").then(|| http("404 Not Found", "Server: it", "Cannot GET"))
    });
    let rig = Rig::of(entry.await, |_| {}).await;
    let count = |method| methods.lock().unwrap().iter().filter(|it| **it == method).count();
    until("the session is asked after", async || count("ping") == 1).await;
    assert_eq!(echo(&rig).await, "ok: here");
    assert_eq!(count("initialize"), 1);
}

#[tokio::test]
async fn a_request_that_breaks_costs_only_itself_and_is_not_sent_again() {
    let cut = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{";
    let anothers = json!({"jsonrpc": "2.0", "id": 999, "result": {"content": []}}).to_string();
    let mut transcript = String::new();
    for (label, response) in [
        ("no answer", String::new()),
        ("a body that is cut", cut.into()),
        ("a stream that is cut", format!("{STREAM}data: {{\"jsonrpc\"")),
        ("and cannot be resumed", format!("{STREAM}id: 1\nretry: 0\n\n")),
        ("an empty body", http("200 OK", JSON, "")),
        ("another's id", http("200 OK", JSON, &anothers)),
        ("no id", http("200 OK", JSON, &error(&Value::Null, -32603, "Oops"))),
        ("no id, in a stream", format!("{STREAM}data: {}\n\n", error(&Value::Null, 1, "Oops"))),
        ("no id, with 400", http("400 Bad Request", JSON, &error(&Value::Null, -32600, "What?"))),
        (
            "a 400 that only speaks of a session",
            http("400 Bad Request", "Server: it", "No session"),
        ),
        ("no id, with 500", http("500 Oops", JSON, &error(&Value::Null, -32603, "Oops"))),
    ] {
        let methods = Arc::new(Mutex::new(Vec::new()));
        let seen = methods.clone();
        let entry = faulty(Way::Json, "", move |request| {
            seen.lock().unwrap().push(request.message["method"].clone());
            (request.message["params"]["name"] == "pid").then(|| response.clone())
        });
        let rig = Rig::of(entry.await, |_| {}).await;
        transcript += &format!("{label}\n{}\n\n", rig.call("pid", json!({})).await);
        assert_eq!(echo(&rig).await, "ok: here", "{label}");
        let count = |method| methods.lock().unwrap().iter().filter(|it| **it == method).count();
        assert_eq!((count("initialize"), count("tools/call")), (1, 2), "{label}");
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn events_may_be_written_in_any_way_that_the_standard_allows() {
    for stream in [
        "\u{feff}data: HEAD\r\ndata:TAIL\r\n\r\n",
        "event:\rdata: HEAD\rdata: TAIL\r\r",
        ": hi\nodd\nother: 1\nretry: soon\nid: 1\nid: 2\ndata\n\ndata: log\n\ndata: HEADTAIL\n\n",
    ] {
        let entry = faulty(Way::Events, "", move |request| {
            let reply = reply(request, json!({"content": [{"type": "text", "text": "read"}]}));
            let events = stream.replace("HEAD", &reply[..1]).replace("TAIL", &reply[1..]);
            (request.message["method"] == "tools/call").then(|| format!("{STREAM}{events}"))
        });
        assert_eq!(echo(&Rig::of(entry.await, |_| {}).await).await, "ok: read", "{stream:?}");
    }
}

#[tokio::test]
async fn a_stream_that_asks_for_no_pause_still_gets_one() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let seen = times.clone();
    let entry = faulty(Way::Json, "", move |request| {
        request.head.starts_with("get").then(|| {
            seen.lock().unwrap().push(Instant::now());
            format!("{STREAM}retry: 0\n\n")
        })
    });
    let _rig = Rig::of(entry.await, |_| {}).await;
    until("the stream is opened again", async || times.lock().unwrap().len() > 2).await;
    // A slow machine can only make the pauses longer.
    assert!(times.lock().unwrap().windows(2).all(|pair| (pair[1] - pair[0]).as_millis() >= 500));
}

#[tokio::test]
async fn a_good_tool_keeps_its_header_beside_bad_ones() {
    let tool = |name, header| {
        let region = json!({"type": "string", "x-mcp-header": header});
        json!({"name": name, "inputSchema": {"type": "object", "properties": {"region": region}}})
    };
    let tools = json!([{"name": "bare"}, tool("spaced", "a b"), tool("query", "Region")]);
    for as_events in [false, true] {
        let tools = tools.clone();
        let entry = faulty(Way::Json, "", move |request| {
            let header = request.head.lines().find(|line| line.starts_with("mcp-param-"));
            let reply = reply(
                request,
                match request.message["method"].as_str()? {
                    "server/discover" => json!({
                        "resultType": "complete",
                        "supportedVersions": ["2026-07-28"],
                        "capabilities": {"tools": {}},
                        "ttlMs": 0,
                        "cacheScope": "private",
                    }),
                    "tools/list" => json!({"resultType": "complete", "tools": tools}),
                    _ => {
                        json!({"content": [{"type": "text", "text": header.unwrap_or("no header")}]})
                    }
                },
            );
            Some(if as_events {
                format!("{STREAM}data: {reply}\n\n")
            } else {
                http("200 OK", JSON, &reply)
            })
        });
        let name = format!("headers-{as_events}");
        let rig = Rig::with(json!({&name: entry.await}), |_| {}).await;
        let answer = rig.call_on(&name, "query", json!({"region": "west"})).await;
        assert_eq!(answer, "ok: mcp-param-region: west");
        let said: Vec<_> = wire::mends(&name).into_iter().map(|mend| mend.what).collect();
        assert!(
            said.len() == 2 && said[0].contains("`bare`") && said[1].contains("`spaced`"),
            "{said:?}"
        );
    }
}
