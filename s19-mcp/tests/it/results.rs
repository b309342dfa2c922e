use insta::assert_snapshot;
use models::{Content, Message, Output, Reply, Request, Status, Vendor};
use s01_loop::OUTPUT_LIMIT;
use s02_tools::{Dispatch, Pool};
use s19_mcp::{Router, StandardResult};
use serde_json::{Value, json};

use crate::{call, connect, shown};

const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

async fn faulty() -> Router {
    Router::new(Pool::default(), vec![connect("s", "faulty").await]).await
}

/// What the model gets when a server answers with each of `results`. Every vendor must take it.
async fn replies(results: &[Value]) -> String {
    let (router, mut text) = (faulty().await, String::new());
    for result in results {
        let call = call("mcp__s__reply", json!({"result": result}));
        let output = router.run(&call).await;
        text += &format!("{}\n{}", result.to_string().replace(PNG, "<a PNG>"), shown(&output));

        let asked = Message::Assistant(Reply::new("", vec![call.clone()]));
        let messages =
            [Message::User("Go.".into()), asked, Message::Results(vec![call.answer(output)])];
        let request = Request { system: "", messages: &messages, tools: &router.list().await };
        for vendor in Vendor::ALL {
            vendor.check(&vendor.encode(request)).unwrap();
        }
    }
    text
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

#[tokio::test]
async fn a_failed_tool_is_not_a_success() {
    let results = [
        json!({"content": [text("yes")]}),
        json!({"isError": false, "content": [text("yes")]}),
        json!({"isError": true, "content": [text("no")]}),
        json!({"isError": true, "content": [text("no")], "structuredContent": {"code": 7}}),
        json!({"isError": true, "content": [{"type": "hologram"}]}),
    ];
    assert_snapshot!(replies(&results).await);
}

#[tokio::test]
async fn structured_data_is_kept_but_not_said_twice() {
    let with = |content| json!({"content": content, "structuredContent": {"rows": [1, 2]}});
    let results = [
        with(json!([text("2 rows")])),
        with(json!([])),
        with(json!([text("{ \"rows\": [1, 2] }")])),
    ];
    assert_snapshot!(replies(&results).await);
}

#[tokio::test]
async fn empty_and_malformed_results_are_answered_at_once() {
    let results = [
        json!({"content": []}),
        json!({"content": [text("")]}),
        json!({"content": [{"type": "text"}]}),
        json!({"resultType": "complete", "content": [{"type": "text"}, text("kept")]}),
        json!({"content": "just a string"}),
        json!({"content": [{"type": "text", "text": 42}]}),
        json!({"content": null}),
        json!({"isError": 1, "content": [text("no")]}),
        json!({}),
        json!(null),
        json!([1, 2]),
    ];
    assert_snapshot!(replies(&results).await);
}

#[tokio::test]
async fn what_a_model_cannot_take_becomes_a_note() {
    let blocks = [
        json!({"type": "image", "mimeType": "image/png", "data": PNG}),
        json!({"type": "image", "mimeType": "image/jpeg", "data": PNG}),
        json!({"type": "image", "mimeType": "image/png", "data": "not base64!"}),
        json!({"type": "image", "mimeType": "image/svg+xml", "data": "PHN2Zy8+"}),
        json!({"type": "audio", "mimeType": "audio/wav", "data": "AAAA"}),
        json!({"type": "resource_link", "name": "log", "uri": "file:///a.log"}),
        json!({"type": "resource", "resource": {"uri": "memo://1", "text": "a memo"}}),
        json!({"type": "resource", "resource": {"uri": "memo://2", "blob": "AAAA"}}),
    ];
    assert_snapshot!(replies(&blocks.map(|block| json!({"content": [block]}))).await);
}

#[tokio::test]
async fn an_image_reaches_the_model() {
    let result = json!({"content": [{"type": "image", "mimeType": "image/png", "data": PNG}]});
    let output = faulty().await.run(&call("mcp__s__reply", json!({"result": result}))).await;
    assert_eq!(
        output.content,
        [Content::Image { mime_type: "image/png".into(), data: PNG.into() }]
    );
}

#[tokio::test]
async fn the_standard_result_has_one_shape() {
    let router = faulty().await;
    let standard = |name, output| {
        let result = StandardResult::new(router.source(name), output);
        let line = serde_json::to_string(&result).unwrap().replace(&"é".repeat(90), "é(×90)");
        line.replace(&"x".repeat(200), "x(×200)").replace(r#","preview""#, ",\n \"preview\"") + "\n"
    };
    let lines = [
        standard("read_file", Output::ok("pelican-42")),
        standard("mcp__s__echo", Output::new(Status::Denied, "refused")),
        standard("mcp__s__echo", Output::ok(format!("x{}", "é".repeat(180)))),
        standard("mcp__s__echo", Output::ok("x".repeat(200))),
    ];
    assert_snapshot!(lines.concat());
}

#[tokio::test]
async fn the_model_gets_everything_up_to_the_one_cap() {
    let router = faulty().await;
    let echo =
        async |times| router.run(&call("mcp__s__echo", json!({"text": "x", "times": times}))).await;
    assert_eq!(echo(3000).await.text(), "x".repeat(3000));

    let rows = router.run(&call("mcp__s__rows", json!({"count": 10_000}))).await;
    for output in [echo(1_000_000).await, rows] {
        assert_eq!(output.status, Status::Ok);
        assert!(output.text().len() <= OUTPUT_LIMIT && output.text().contains("limit"));
    }
}

#[tokio::test]
async fn a_reply_past_the_line_limit_costs_only_its_own_call() {
    let router = faulty().await;
    let huge = crate::run(&router, "mcp__s__echo", json!({"text": "x", "times": 17_000_000})).await;
    assert_snapshot!(huge + &crate::run(&router, "mcp__s__echo", json!({"text": "next"})).await);
}

#[tokio::test]
async fn data_that_only_wraps_the_content_is_said_once() {
    let with = |content, data| json!({"content": content, "structuredContent": data});
    let image = json!({"type": "image", "mimeType": "image/png", "data": PNG});
    let long = "a line\n".repeat(40);
    let results = [
        with(json!([text("hello")]), json!({"content": "hello"})),
        with(json!([text("42")]), json!({"result": 42})),
        with(json!([text("a"), text("b")]), json!({"result": ["a", "b"]})),
        with(json!([text("{\"id\": 1}")]), json!({"result": [{"id": 1}]})),
        with(json!([text("hi")]), json!({"content": [text("hi")]})),
        with(json!([image]), json!({"content": [image]})),
        // These say something new.
        with(json!([text("hello")]), json!({"content": "goodbye"})),
        with(json!([text("a")]), json!({"result": ["a", "b"]})),
        with(json!([text(&long)]), json!({"content": long, "truncated": true})),
    ];
    let shown = replies(&results).await.replace(&"a line\\n".repeat(39), "… ");
    assert_snapshot!(shown.replace(&"a line\n    ".repeat(39), "… "));
}

#[test]
fn a_models_call_shows_its_standard_result_in_the_trace() {
    let call = json!({"name": "mcp__text__count", "arguments": {"text": "one two"}});
    let script = json!({"turns": [{"calls": [call]}, {"say": "Two."}]}).to_string();
    let s19 = crate::s19_with(&[("text", "text")]).file("script.json", script);
    let ask = ["ask", "Go.", "--model", "script:script.json", "--trace", "run.html"];
    assert_eq!(s19.run(&crate::with_servers(&ask)).code, 0);
    let page = std::fs::read_to_string(s19.workspace().join("run.html")).unwrap();
    assert!(page.contains("\"standard result\"") && page.contains("\"preview\""));
}

#[tokio::test]
async fn a_failure_is_one_though_its_id_is_null_or_its_flag_is_misspelt() {
    let router = faulty().await;
    let line = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"No."}}"#;
    let misspelt = json!({"content": [text("No.")], "is_error": true});
    for arguments in [json!({"line": line}), json!({"result": misspelt})] {
        let output = router.run(&call("mcp__s__reply", arguments)).await;
        assert_eq!(output.status, Status::Error);
        assert!(output.text().contains("No."), "{output:?}");
    }
}
