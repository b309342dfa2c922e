//! A failure that may pass is tried again, after the wait that the vendor asks for.

use std::time::Duration;

use models::{Script, Vendor};
use serde_json::json;

use crate::sample::{events, stream};
use crate::server::{Answer, KEY, Server, Then};

fn good(vendor: Vendor) -> Answer {
    Answer::ok(stream(vendor, Script::new().say("Fine.")))
}

#[tokio::test]
async fn a_busy_vendor_is_sent_the_same_request_again() {
    for vendor in Vendor::ALL {
        for status in [408, 409, 429, 500, 503, 529] {
            let busy = Answer::new(status, format!("busy, {KEY}")).header("retry-after", "0");
            let server = Server::start([busy, good(vendor)]).await;
            assert_eq!(server.ask(vendor).await.unwrap().text, "Fine.");
            assert_eq!(server.requests()[0], server.requests()[1]);
            assert_eq!(server.heard().retries, [format!("status {status}: busy, [hidden]")]);
        }
    }
}

#[tokio::test]
async fn the_wait_is_read_from_wherever_the_vendor_puts_it() {
    let busy = || Answer::new(429, "");
    let in_body = json!({ "error": { "details": [{}, { "retryDelay": "0.025s" }] } });
    for (answer, millis) in [
        (busy().header("retry-after", "0.01"), 10),
        (busy().header("retry-after-ms", "20").header("retry-after", "50"), 20),
        (Answer::new(429, in_body), 25),
        (
            busy()
                .header("date", "Sun, 06 Nov 1994 08:49:37 GMT")
                .header("retry-after", "Sun, 06 Nov 1994 08:49:38 GMT"),
            1000,
        ),
        (busy().header("retry-after", "Sunday, 06-Nov-94 08:49:37 GMT"), 0),
        (busy().header("retry-after", "-5"), 500),
        (busy().header("retry-after", "NaN"), 500),
    ] {
        let server = Server::start([answer, good(Vendor::Gemini)]).await;
        server.ask(Vendor::Gemini).await.unwrap();
        assert_eq!(server.heard().waits, [Duration::from_millis(millis)]);
    }
}

#[tokio::test]
async fn with_no_wait_given_each_is_twice_the_last() {
    let overloaded = json!({ "type": "error", "error": { "type": "overloaded_error" } });
    let failures = [Answer::new(0, "").then(Then::Break), Answer::ok(events(&[overloaded]))];
    let server = Server::start(failures.into_iter().chain([good(Vendor::Anthropic)])).await;
    server.ask(Vendor::Anthropic).await.unwrap();
    assert_eq!(server.heard().waits, [500, 1000].map(Duration::from_millis));
}

#[tokio::test]
async fn the_fifth_failure_is_the_last() {
    let server = Server::start([Answer::new(429, "").header("retry-after", "0")]).await;
    assert!(server.error(Vendor::OpenAi).await.contains("after 5 tries"));
    assert_eq!(server.requests().len(), 5);
}

#[tokio::test]
async fn what_waiting_cannot_cure_is_not_tried_again() {
    let spoken = json!({ "choices": [{ "delta": { "content": "Half an ans" } }] });
    for answer in [
        Answer::new(400, ""),
        Answer::new(401, ""),
        Answer::new(429, json!({ "error": { "code": "insufficient_quota" } })),
        Answer::new(429, "").header("retry-after", "3600"),
        Answer::new(500, "").header("x-should-retry", "false"),
        Answer::ok(events(&[spoken, json!({ "error": { "code": 502 } })])),
    ] {
        let server = Server::start([answer, good(Vendor::OpenAi)]).await;
        server.ask(Vendor::OpenAi).await.unwrap_err();
        assert_eq!(server.requests().len(), 1);
    }
}
