use futures_util::StreamExt;
use serde_json::json;
use sse_stream::SseStream;
use web_servers::{Era, Showcase, Site};

use crate::client::{User, call, connect, http, initialize, post, site, status};

#[tokio::test]
async fn a_server_of_one_era_refuses_the_other_and_is_found_by_a_client_of_both() {
    for (era, other, version) in
        [(Era::Legacy, Era::Modern, "2025-11-25"), (Era::Modern, Era::Legacy, "2026-07-28")]
    {
        let server = site(&Showcase::new()).era(era).start().await.unwrap();
        assert!(connect(&server, other, User::default()).await.is_err());

        let client = connect(&server, Era::Both, User::default()).await.unwrap();
        assert_eq!(client.peer_info().unwrap().protocol_version.as_str(), version);
        assert_eq!(call(&client, "echo", json!({"text": "hello"})).await, "hello");
    }
}

#[tokio::test]
async fn a_required_header_must_have_the_right_value() {
    let server = site(&Showcase::new()).require_header("X-Key", "right").start().await.unwrap();
    assert_eq!(status(initialize(server.url())).await, 401);
    assert_eq!(status(initialize(server.url()).header("x-key", "wrong")).await, 401);
    assert_eq!(status(initialize(server.url()).header("x-key", "right")).await, 200);
}

#[tokio::test]
async fn only_its_own_origin_is_answered() {
    let server = site(&Showcase::new()).start().await.unwrap();
    let from = |origin: &str| status(initialize(server.url()).header("origin", origin));
    let own = server.url().trim_end_matches("/mcp");
    assert_eq!(from(own).await, 200);
    for other in ["https://page.invalid", "null", "http://127.0.0.1:1", &format!("{own}.invalid")] {
        assert_eq!(from(other).await, 403, "{other}");
    }
}

#[tokio::test]
async fn an_expired_session_gets_a_404() {
    let server = site(&Showcase::new()).start().await.unwrap();
    let opened = initialize(server.url()).send().await.unwrap();
    let session = &opened.headers()["mcp-session-id"];
    let ping = || post(server.url(), "ping", json!({})).header("mcp-session-id", session);

    assert_eq!(status(ping()).await, 200);
    server.expire_sessions().await;
    assert_eq!(status(ping()).await, 404);
}

#[tokio::test]
async fn stopping_cuts_open_streams_and_restarting_keeps_the_url() {
    let mut server = Site::sse(Showcase::new).start().await.unwrap();
    let stream = http().get(server.url()).send().await.unwrap();

    server.stop().await;
    assert!(stream.text().await.is_err(), "the stream is cut, not ended");
    assert!(http().get(server.url()).send().await.unwrap_err().is_connect());

    server.restart().await.unwrap();
    assert_eq!(status(http().get(server.url())).await, 200);
}

#[tokio::test]
async fn over_sse_the_answer_to_a_post_comes_on_the_stream() {
    let server = Site::sse(Showcase::new).start().await.unwrap();
    assert_eq!(status(initialize(server.url())).await, 405);

    let response = http().get(server.url()).send().await.unwrap();
    let mut events = SseStream::from_bytes_stream(response.bytes_stream());
    let endpoint = events.next().await.unwrap().unwrap();
    assert_eq!(endpoint.event.as_deref(), Some("endpoint"));
    let endpoint = server.url().replace("/sse", &endpoint.data.unwrap());

    assert_eq!(status(initialize(&endpoint)).await, 202);
    assert!(events.next().await.unwrap().unwrap().data.unwrap().contains(r#""name":"showcase""#));

    server.expire_sessions().await;
    assert!(events.next().await.is_none());
    assert_eq!(status(initialize(&endpoint)).await, 404);
}
