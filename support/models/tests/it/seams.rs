//! What a wrapper round a model can learn: why it failed, and what a reply cost.

use std::time::Duration;

use models::{ErrorReply, Failure, FailureKind, Script, ScriptedVendor, Vendor, scripted, silent};
use serde_json::json;

use crate::sample::{accepted, answer, user};
use crate::server::{Answer, Server, ask};

async fn failure_of(vendor: Vendor, script: Script) -> Failure {
    let error = ask(&*scripted(vendor, script, silent()), &[user("Go.")]).await.unwrap_err();
    error.downcast().unwrap()
}

#[tokio::test]
async fn a_script_can_fail_in_each_way_in_each_format() {
    for vendor in Vendor::ALL {
        for (name, kind) in [
            ("too_long", FailureKind::TooLong),
            ("refused", FailureKind::Refused),
            ("cut_off", FailureKind::CutOff),
            ("rate_limit", FailureKind::RateLimit),
            ("other", FailureKind::Other),
        ] {
            let file =
                json!({ "turns": [{ "say": "Half", "calls": [{ "name": "f" }], "fail": name }] });
            for script in [serde_json::from_value(file).unwrap(), Script::new().fail(kind)] {
                let failure = failure_of(vendor, script).await;
                assert_eq!(failure.kind, kind, "{failure}");
            }
        }
    }
}

#[tokio::test]
async fn a_request_past_the_window_is_refused_with_the_limit_if_the_vendor_states_it() {
    for vendor in Vendor::ALL {
        let script = Script::new().say("Fine.");
        ask(&*scripted(vendor, script.clone().window(500), silent()), &[user("Go.")])
            .await
            .unwrap();
        let failure = failure_of(vendor, script.clone().window(20)).await;
        let limit = (vendor != Vendor::OpenAiResponses).then_some(20);
        assert_eq!((failure.kind, failure.limit), (FailureKind::TooLong, limit), "{failure}");

        let direct = ScriptedVendor::new(vendor, script.window(20))
            .answer(&accepted(vendor, &[user("Go.")]));
        assert_eq!(direct.unwrap_err().downcast::<ErrorReply>().unwrap().status, 400);
    }
}

#[tokio::test]
async fn the_limit_is_read_from_other_servers_words() {
    for (message, limit) in [
        ("request (5000 tokens) exceeds the available context size (4096 tokens)", Some(4096)),
        (
            "This model's maximum prompt length is 131072 but the request contains 537812",
            Some(131_072),
        ),
        (
            "The input (9 tokens) is longer than the model's context length (8,192 tokens).",
            Some(8192),
        ),
        ("prompt token count of 70000 exceeds the limit of 64000", Some(64000)),
        ("Input is too long for requested model gpt-4.", None),
    ] {
        let server =
            Server::start([Answer::new(400, json!({ "error": { "message": message } }))]).await;
        let failure: Failure = server.ask(Vendor::OpenAi).await.unwrap_err().downcast().unwrap();
        assert_eq!((failure.kind, failure.limit), (FailureKind::TooLong, limit), "{message}");
    }
}

#[tokio::test]
async fn a_rate_limit_keeps_its_wait_and_is_not_taken_for_length() {
    let answer = Answer::new(429, "input token count is over the limit of 30000")
        .header("retry-after", "90");
    let error = Server::start([answer]).await.ask(Vendor::Gemini).await.unwrap_err();
    let Failure { kind, limit, wait, .. } = error.downcast().unwrap();
    assert_eq!((kind, limit, wait), (FailureKind::RateLimit, None, Some(Duration::from_secs(90))));
}

#[tokio::test]
async fn usage_means_the_same_in_every_format() {
    let anthropic = json!({ "input_tokens": 10, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 60, "output_tokens": 7 });
    let openai = json!({ "prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": { "cached_tokens": 60 } });
    let gemini = json!({ "promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 3, "thoughtsTokenCount": 4 });
    let responses = json!({ "input_tokens": 100, "output_tokens": 7, "input_tokens_details": { "cached_tokens": 60 } });
    for (vendor, mut body, field, usage) in [
        (Vendor::Anthropic, json!({ "content": [] }), "usage", anthropic),
        (Vendor::OpenAi, json!({ "choices": [{ "message": {} }] }), "usage", openai),
        (Vendor::Gemini, json!({ "candidates": [{}] }), "usageMetadata", gemini),
        (Vendor::OpenAiResponses, json!({ "output": [] }), "usage", responses),
    ] {
        let without = Answer::ok(&body);
        body[field] = usage;
        let server = Server::start([without, Answer::ok(body)]).await;
        assert_eq!(server.ask(vendor).await.unwrap().usage, None);
        let usage = server.ask(vendor).await.unwrap().usage;
        assert_eq!(json!(usage), json!({ "input": 100, "output": 7, "cached": 60 }), "{vendor}");
    }
}

#[tokio::test]
async fn a_scripted_vendor_streams_its_usage() {
    for vendor in Vendor::ALL {
        let model = scripted(vendor, Script::new().say("Twelve bytes"), silent());
        let usage = ask(&*model, &[user("Go.")]).await.unwrap().usage.unwrap();
        let bytes = accepted(vendor, &[user("Go.")]).to_string().len() as u64;
        assert_eq!((usage.input, usage.output), (bytes.div_ceil(4), 3), "{vendor}");
    }
}

#[tokio::test]
async fn a_script_in_order_outlives_a_rate_limit_a_summary_and_a_shortened_history() {
    let script = Script::new()
        .call("read_file", json!({}))
        .say("A summary.")
        .when("Summarise")
        .fail(FailureKind::RateLimit)
        .say("{{system}} {{prompt}}")
        .in_order();
    for vendor in Vendor::ALL {
        let (model, mut history) = (scripted(vendor, script.clone(), silent()), vec![user("Go.")]);
        let reply = ask(&*model, &history).await.unwrap();
        answer(&mut history, reply);
        history.push(user("Summarise that."));
        let summary = ask(&*model, &history).await.unwrap().text;
        assert_eq!(ask(&*model, &[user(&summary)]).await.unwrap().text, "Be brief. A summary.");
    }
}
