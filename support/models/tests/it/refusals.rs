//! What vendors and gateways refuse, and how a request gets through all the same.

use models::{Message, Output, Script, Status, Vendor};
use serde_json::{Value, json};

use crate::sample::{accepted, asks, call, image, one_round, png, stream, user};
use crate::server::{Answer, Server, ask};

fn good(vendor: Vendor) -> Answer {
    Answer::ok(stream(vendor, Script::new().say("Fine.")))
}

fn refusal(message: &str) -> Answer {
    Answer::new(400, json!({ "error": { "message": message } }))
}

fn relayed(status: u16, raw: Value) -> Value {
    json!({ "error": { "message": "Provider returned error", "code": status, "metadata": { "raw": raw } } })
}

#[tokio::test]
async fn the_cause_inside_a_gateways_error_is_shown_and_decides_the_retry() {
    let cause = |kind, message| json!({ "error": { "type": kind, "message": message } });
    let too_long = cause("invalid_request_error", "prompt is too long");
    for (status, raw, shown, tries) in [
        (400, json!(too_long.to_string()), "too long for the model's context", 1),
        (400, relayed(400, too_long), "prompt is too long", 1),
        (502, cause("invalid_request_error", "tools.0: bad"), "tools.0: bad", 1),
        (429, cause("insufficient_quota", "Pay up"), "out of credit", 1),
        (400, cause("authentication_error", "sk-..."), "the vendor behind", 1),
        (400, cause("overloaded_error", "Overloaded"), "Overloaded", 5),
        (400, json!("m is temporarily rate-limited upstream"), "rate-limited upstream", 5),
    ] {
        let answer = Answer::new(status, relayed(status, raw)).header("retry-after", "0");
        let server = Server::start([answer]).await;
        let error = server.error(Vendor::OpenAi).await;
        assert!(error.contains(shown), "{error}");
        assert_eq!(server.requests().len(), tries, "{error}");
    }
    let in_stream =
        Answer::ok(format!("data: {}\n\n", relayed(502, cause("invalid_request_error", "Bad"))));
    let error = Server::start([in_stream]).await.error(Vendor::OpenAi).await;
    assert!(error.contains("(status 400: Provider returned error: Bad)"), "{error}");
}

#[tokio::test]
async fn a_spending_limit_is_not_waited_for() {
    let details = json!({ "error_code": "enforced_spend_limit_reached" });
    let error = json!({ "type": "rate_limit_error", "message": "No.", "details": details });
    let server =
        Server::start([Answer::new(429, json!({ "error": error })), good(Vendor::Anthropic)]).await;
    assert!(server.error(Vendor::Anthropic).await.contains("reached its spending limit"));
}

/// The bodies sent for two turns, when the first request is refused with `message`.
async fn bodies_after(vendor: Vendor, message: &str) -> Vec<Value> {
    let server = Server::start([refusal(message), good(vendor)]).await;
    let model = server.model(vendor);
    for _ in 0..2 {
        ask(&*model, &[user("Go.")]).await.unwrap();
    }
    assert_eq!(server.heard().retries.len(), 1, "the user is told");
    server.requests().into_iter().map(|(_, body)| body).collect()
}

#[tokio::test]
async fn a_model_with_a_lower_output_limit_gets_that_limit() {
    for (message, then, later) in [
        (
            "max_tokens: 32000 > 8192, which is the maximum for claude-3-5-haiku-20241022",
            8192,
            8192,
        ),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 4096]", 4096, 4096),
        ("Error code: 400 - `max_tokens` must be less than or equal to `16,384`", 16384, 16384),
        ("max_tokens is too large", 16000, 16000),
        // This limit depends on the request, so it is not kept.
        (
            "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000",
            10000,
            32000,
        ),
    ] {
        let bodies = bodies_after(Vendor::Anthropic, message).await;
        assert_eq!(
            Vec::from_iter(bodies.iter().map(|body| &body["max_tokens"])),
            [32000, then, later]
        );
    }
}

#[tokio::test]
async fn asking_for_less_comes_to_an_end() {
    for (message, tries) in [
        ("max_tokens: 32000 > 8192", 5),
        ("input length and `max_tokens` exceed context limit: 199759 + 32000 > 200000", 1),
    ] {
        let server = Server::start([refusal(message)]).await;
        assert!(server.error(Vendor::Anthropic).await.contains(message));
        assert_eq!(server.requests().len(), tries);
    }
}

#[tokio::test]
async fn a_field_that_a_gateway_does_not_know_is_left_out_from_then_on() {
    for (vendor, field, message) in [
        (Vendor::Anthropic, "cache_control", "cache_control: Extra inputs are not permitted"),
        (
            Vendor::OpenAi,
            "stream_options",
            "Unrecognized request argument supplied: stream_options",
        ),
        (Vendor::Gemini, "store", "Unknown name \"store\": Cannot find field."),
    ] {
        let bodies = bodies_after(vendor, message).await;
        assert_eq!(
            Vec::from_iter(bodies.iter().map(|b| b.get(field).is_some())),
            [true, false, false]
        );
    }
}

#[tokio::test]
async fn a_description_that_is_too_long_for_azure_goes_on_under_an_argument() {
    let too_long = refusal(
        "Invalid 'tools[0].function.description': string too long. Expected a string with \
         maximum length 1024, but got a string with length 3000 instead.",
    );
    let lines: Vec<String> = (0..100).map(|n| format!("- skill-{n}: 沏茶, and pour it.")).collect();
    let tool = crate::sample::tool("load_skill");
    let tools = [models::ToolSpec { description: lines.join("\n"), ..tool }];
    let (vendor, history) = (Vendor::OpenAi, [crate::sample::user("Go.")]);
    let server = Server::start([too_long, good(vendor), good(vendor)]).await;
    let model = server.model(vendor);
    for _ in 0..2 {
        model.reply(crate::sample::request(&history, &tools)).await.unwrap();
    }
    let requests = server.requests();
    assert_eq!(requests.len(), 3);
    for (_, body) in &requests[1..] {
        let function = &body["tools"][0]["function"];
        assert!(function["description"].as_str().unwrap().chars().count() <= 1024);
        assert!(lines.iter().all(|line| function.to_string().contains(line)), "{function}");
    }
}

#[tokio::test]
async fn what_was_given_up_in_vain_is_asked_for_again() {
    let echo = refusal("no good: cache_control, max_tokens 1000");
    let server = Server::start([echo.clone(), echo.clone(), echo, good(Vendor::Anthropic)]).await;
    ask(&*server.model(Vendor::Anthropic), &one_round(vec![image(1)])).await.unwrap();
    let (_, last) = server.requests().pop().unwrap();
    assert!(last["max_tokens"] == 32000 && last["cache_control"].is_object(), "{last}");
}

#[tokio::test]
async fn reasoning_is_switched_off_only_for_the_models_that_can() {
    for (model, is_off) in [
        ("gpt-5.6-terra", true),
        ("gpt-6-sol", true),
        ("gpt-6-luna", true),
        ("gpt-6-astra", false),
        ("gpt-6.1-sol", false),
        ("gpt-5.4-mini", false),
    ] {
        let server = Server::start([good(Vendor::OpenAi)]).await;
        ask(&*server.model_with(&format!("openai:{model}"), &[]), &[user("Go.")]).await.unwrap();
        let (_, body) = server.requests().remove(0);
        assert_eq!(body["reasoning_effort"] == "none", is_off, "{model}");
        assert_eq!(Vendor::OpenAi.check(&body).is_ok(), is_off || model == "gpt-5.4-mini");
    }
}

#[test]
fn a_failed_results_image_reaches_anthropic_beside_the_result() {
    let output = Output { status: Status::Error, content: vec![image(7)] };
    let results = vec![call("a").answer(output), call("b").answer(Output::ok("done"))];
    let history = [user("Go."), asks(&[call("a"), call("b")]), Message::Results(results)];
    let body = accepted(Vendor::Anthropic, &history);
    let blocks = &body["messages"][2]["content"];
    assert_eq!(blocks[0]["content"], json!([{ "type": "text", "text": "[image/png image]" }]));
    assert_eq!(blocks[0]["is_error"], true);
    assert_eq!(blocks[3]["source"]["data"], png(7, 1, 33));
}

#[test]
fn the_scripted_vendors_refuse_these_things_too() {
    let unsigned = json!([{ "text": "Hm", "format": "anthropic-claude-v1", "index": 0 }]);
    let lookahead = json!({ "type": "string", "pattern": "^(?!x).+$" });
    for (vendor, at, changes, reason) in [
        (Vendor::Anthropic, "", json!({ "model": "claude-3-5-haiku" }), "32000 > 8192"),
        (
            Vendor::Anthropic,
            "/messages/2/content/0",
            json!({ "is_error": true }),
            "must be type text",
        ),
        (
            Vendor::OpenAi,
            "",
            json!({ "model": "gpt-6-astra", "reasoning_effort": "none" }),
            "'none'",
        ),
        (Vendor::OpenAi, "/messages/2", json!({ "reasoning_details": unsigned }), "signature"),
        (Vendor::OpenAiResponses, "/tools/0/parameters/properties/path", lookahead, "lookaround"),
    ] {
        let mut body = accepted(vendor, &one_round(vec![image(1)]));
        let place = body.pointer_mut(at).unwrap().as_object_mut().unwrap();
        place.extend(changes.as_object().unwrap().clone());
        let error = format!("{:#}", vendor.check(&body).unwrap_err());
        assert!(error.contains(reason), "{error}");
    }
}
