//! Arguments with one plain meaning are mended aloud, and no number in them changes in silence.

use models::{Script, ToolSpec, Vendor};
use serde_json::{Value, json};

use crate::sample::{answer, request, stream, tool, user};
use crate::server::{Answer, Server};

/// The arguments that the host gets when `vendor` sends these, and what it is told of them.
async fn received(vendor: Vendor, arguments: Value) -> (Value, Vec<String>) {
    let properties = json!({
        "offset": { "type": "integer" },
        "ratio": { "type": ["number", "null"] },
        "all": { "anyOf": [{ "type": "boolean" }, { "type": "null" }] },
        "rows": { "type": "array", "items": { "properties": { "n": { "type": "integer" } } } },
        "path": { "type": "string" },
        "either": { "anyOf": [{ "type": "integer" }, { "type": "string" }] },
        "open": {},
    });
    let input_schema = json!({ "type": "object", "properties": properties });
    let tools = [ToolSpec { input_schema, ..tool("f") }];
    let server =
        Server::start([Answer::ok(stream(vendor, Script::new().call("f", arguments)))]).await;
    let mut reply = server.model(vendor).reply(request(&[user("Go.")], &tools)).await.unwrap();
    (reply.calls.remove(0).arguments, server.heard().mends)
}

/// Gemini sends arguments only as an object.
const AS_TEXT: [Vendor; 3] = [Vendor::Anthropic, Vendor::OpenAi, Vendor::OpenAiResponses];

#[tokio::test]
async fn one_object_is_taken_out_of_its_packing() {
    let text = r#"{"path": "{}"}"#;
    let encoded = json!(text).to_string();
    for packed in [
        format!("{{}}{text}"),
        format!("{text}\n{{}}"),
        format!("{text}{text}"),
        format!("```json\n{text}\n```"),
        format!("\"\"{text}"),
        json!(encoded).to_string(),
        encoded,
    ] {
        for vendor in AS_TEXT {
            let (arguments, mends) = received(vendor, json!(packed)).await;
            assert_eq!(arguments, json!({ "path": "{}" }), "{vendor}: {packed}");
            assert_eq!(mends, ["the arguments of f were read as the one object that they held"]);
        }
    }
}

#[tokio::test]
async fn text_that_could_mean_two_things_stays_text() {
    for text in [r#"{"path":"a"}{"path":"b"}"#, r#"{}{"path":"a"#, r#"{"path":"a"} or not"#] {
        assert_eq!(received(Vendor::OpenAi, json!(text)).await, (json!(text), Vec::new()));
    }
}

#[tokio::test]
async fn a_value_is_given_the_type_that_its_schema_asks_for() {
    let sent = json!({ "offset": "2", "ratio": "0.5", "all": "True", "rows": "[{\"n\": 3.0}]" });
    for vendor in Vendor::ALL {
        let (arguments, mends) = received(vendor, sent.clone()).await;
        assert_eq!(
            arguments,
            json!({ "offset": 2, "ratio": 0.5, "all": true, "rows": [{ "n": 3 }] })
        );
        let paths = "offset, ratio, all, rows, rows[0].n";
        assert_eq!(
            mends,
            [format!("these arguments of f were given the types in its schema: {paths}")]
        );
    }
}

#[tokio::test]
async fn a_value_that_is_allowed_or_has_no_plain_meaning_is_left_alone() {
    for sent in [
        json!({ "path": "2", "either": "2", "open": "true", "undeclared": "2", "ratio": 2.0 }),
        json!({ "offset": "two", "all": "yes", "ratio": "1,5", "rows": "3", "path": 7 }),
        json!({ "offset": "2.5", "ratio": "25000000000000000001" }),
        json!({ "offset": "010" }),
        json!({ "offset": 1e20 }),
    ] {
        assert_eq!(received(Vendor::OpenAi, sent.clone()).await, (sent, Vec::new()));
    }
}

/// The arguments that the host gets when `number` is in them, and the request that follows.
async fn with_number(vendor: Vendor, number: &str) -> (Value, Value) {
    let text = stream(vendor, Script::new().call("read_file", json!({ "n": 123454321 })));
    let server = Server::start([Answer::ok(text.replace("123454321", number))]).await;
    let reply = server.ask(vendor).await.unwrap();
    let (arguments, mut history) = (reply.calls[0].arguments.clone(), vec![user("Go.")]);
    answer(&mut history, reply);
    crate::server::ask(&*server.model(vendor), &history).await.unwrap();
    (arguments, server.requests().remove(1).1)
}

#[tokio::test]
async fn a_number_arrives_exactly_or_its_arguments_stay_text() {
    for vendor in Vendor::ALL {
        for number in ["94.52706955539223", "18446744073709551615", "-9223372036854775808"] {
            let (arguments, _) = with_number(vendor, number).await;
            assert_eq!(arguments.to_string(), format!(r#"{{"n":{number}}}"#), "{vendor}");
        }
        for number in ["25000000000000000001", "0.12345678901234567890123", "1e-400"] {
            let (arguments, next) = with_number(vendor, number).await;
            assert_eq!(arguments, format!(r#"{{"n":{number}}}"#), "{vendor}");
            vendor.check(&next).unwrap();
        }
    }
}
