//! A reply is used only if the vendor says, in words that we know, that the model finished.

use models::{Script, Vendor};
use serde_json::json;

use crate::sample::{events, stream};
use crate::server::{Answer, Server};

/// A stream with half an answer and a call, which ends for `reason`.
fn ending_with(vendor: Vendor, reason: &str) -> Answer {
    let (field, normal) = match vendor {
        Vendor::Anthropic => ("stop_reason", "tool_use"),
        Vendor::OpenAi => ("finish_reason", "tool_calls"),
        Vendor::Gemini => ("finishReason", "STOP"),
        _ => ("status", "completed"),
    };
    let text = stream(vendor, Script::new().say("Half").and_call("read_file", json!({})));
    Answer::ok(
        text.replace(&format!(r#""{field}":"{normal}""#), &format!(r#""{field}":"{reason}""#)),
    )
}

#[tokio::test]
async fn any_word_but_a_normal_stop_fails_in_every_format() {
    for vendor in Vendor::ALL {
        for (reason, expected) in [
            ("network_error", "gave up on the reply (network_error)"),
            ("a_new_word", "gave up on the reply (a_new_word)"),
            ("MAX_TOKENS", "output token limit"),
            ("length", "output token limit"),
            ("sensitive", "refused to answer"),
            ("model_context_window_exceeded", "context filled up"),
        ] {
            let error = Server::start([ending_with(vendor, reason)]).await.error(vendor).await;
            assert!(error.contains(expected), "{error}");
        }
    }
}

#[tokio::test]
async fn every_word_for_a_normal_stop_works_in_every_format() {
    for vendor in Vendor::ALL {
        for reason in ["stop", "STOP", "eos", "eos_token", "end_turn", "COMPLETE", "function_call"]
        {
            let reply = Server::start([ending_with(vendor, reason)]).await.ask(vendor).await;
            assert_eq!(reply.unwrap().calls.len(), 1, "{vendor}: {reason}");
        }
    }
}

#[tokio::test]
async fn a_bad_ending_is_not_hidden_by_a_good_word_beside_it() {
    let half = json!({ "delta": { "content": "Half" } });
    let stop = json!({ "finish_reason": "stop" });
    for (choices, expected) in [
        (json!([half, { "finish_reason": "length" }, stop]), "output token limit"),
        (
            json!([half, { "finish_reason": "stop", "native_finish_reason": "network_error" }]),
            "network_error",
        ),
        (
            json!([half, { "finish_reason": "stop", "error": { "message": "it broke" } }]),
            "it broke",
        ),
        (json!([half, { "finish_reason": 7 }]), "gave up on the reply (7)"),
        (json!([{ "finish_reason": "tool_calls" }]), "spoke of calls, and sent none"),
    ] {
        let chunks =
            choices.as_array().unwrap().iter().map(|choice| json!({ "choices": [choice] }));
        let server = Server::start([Answer::ok(events(&Vec::from_iter(chunks)))]).await;
        let error = server.error(Vendor::OpenAi).await;
        assert!(error.contains(expected), "{error}");
    }
    let cut_call = json!({ "type": "function_call", "name": "f", "status": "incomplete" });
    for event in [
        json!({ "type": "response.incomplete", "response": { "output": [] } }),
        json!({ "type": "response.completed", "response": { "output": [cut_call] } }),
    ] {
        let server = Server::start([Answer::ok(events(&[event]))]).await;
        assert!(server.error(Vendor::OpenAiResponses).await.contains("(incomplete)"));
    }
}
