//! Vendors that speak another's format, with errors and demands of their own.

use models::{Failure, FailureKind, Message, Output, Script, Vendor, scripted, silent};
use serde_json::{Value, json};

use crate::sample::{accepted, answer, asks, call, one_round, stream, user};
use crate::server::{Answer, Server, ask};

fn good(vendor: Vendor) -> Answer {
    Answer::ok(stream(vendor, Script::new().say("Fine.")))
}

fn error(code: impl Into<Value>, message: &str) -> Value {
    json!({ "error": { "code": code.into(), "message": message } })
}

async fn failure(status: u16, body: &Value) -> (Failure, usize) {
    let server = Server::start([Answer::new(status, body).header("retry-after", "0")]).await;
    let error = server.ask(Vendor::OpenAi).await.unwrap_err();
    (error.downcast().unwrap(), server.requests().len())
}

#[tokio::test]
async fn too_long_is_known_by_code_or_by_words_and_an_unknown_refusal_says_that_it_is() {
    let bare = |message| json!({ "code": 20015, "message": message, "data": null });
    for (body, limit) in [
        (error("1261", "Prompt exceeds max length"), None),
        (error(1261, "其他说法"), None),
        (bare("input tokens (99999) has exceeded max_prompt_tokens (98304) limit."), Some(98304)),
        (
            bare("length of prompt_tokens (48322) must be less than max_seq_len (32768)."),
            Some(32768),
        ),
    ] {
        let (failure, _) = failure(400, &body).await;
        assert_eq!((failure.kind, failure.limit), (FailureKind::TooLong, limit), "{body}");
    }
    for (status, body, is_unexplained) in [
        (400, bare("request 1261 is no good"), true),
        (400, error("Arrearage", "Access denied"), false),
        (404, bare("no"), false),
    ] {
        let (failure, _) = failure(status, &body).await;
        assert_eq!((failure.kind, failure.is_unexplained), (FailureKind::Other, is_unexplained));
    }
}

#[tokio::test]
async fn a_429_is_tried_again_only_if_waiting_can_help() {
    for (body, tries) in [
        (error("1113", "请充值。"), 1),
        (json!({ "error": { "type": "1113", "message": "Please recharge." } }), 1),
        (error("", "余额不足或无可用资源包"), 1),
        (error("exceeded_current_quota_error", "Your account is suspended"), 1),
        (error("insufficient_quota", "Free allocated quota exceeded."), 1),
        (error("insufficient_quota", "Allocated quota exceeded, please increase your limit."), 5),
        (error("1302", "Too many at once; request 1113"), 5),
    ] {
        let (failure, sent) = failure(429, &body).await;
        assert_eq!(
            (sent, failure.to_string().contains("out of credit")),
            (tries, tries == 1),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_vendor_that_demands_thinking_takes_a_history_that_has_none() {
    let history = one_round(Output::ok("done").content);
    let script = Script::new().say("Fine.").thinking().repeat();
    let strict = models::ScriptedVendor::new(Vendor::OpenAi, script.clone());
    let refusal = strict.answer(&accepted(Vendor::OpenAi, &history)).unwrap_err();
    assert!(refusal.to_string().contains("reasoning_content is missing"));
    assert_eq!(
        ask(&*scripted(Vendor::OpenAi, script, silent()), &history).await.unwrap().text,
        "Fine."
    );

    let demand = "The `content[].thinking` in the thinking mode must be passed back to the API.";
    let server =
        Server::start([Answer::new(400, error("", demand)), good(Vendor::Anthropic)]).await;
    ask(&*server.model(Vendor::Anthropic), &history).await.unwrap();
    let first = server
        .requests()
        .into_iter()
        .map(|(_, it)| it["messages"][1]["content"][0]["type"].clone());
    assert_eq!(Vec::from_iter(first), ["tool_use", "thinking"]);

    let server = Server::start([Answer::new(400, error("", demand))]).await;
    ask(&*server.model(Vendor::Anthropic), &history).await.unwrap_err();
    assert_eq!(server.requests().len(), 2, "it comes to an end");
}

#[tokio::test]
async fn a_server_that_has_sent_thinking_gets_some_in_each_reply_until_it_objects() {
    let thinks = Answer::ok(stream(Vendor::OpenAi, Script::new().say("Hi.").thinking()));
    let objects = Answer::new(400, error("", "reasoning_content is not supported"));
    let server = Server::start([thinks.clone(), objects, thinks]).await;
    let (model, history) = (server.model(Vendor::OpenAi), one_round(Output::ok("done").content));
    for _ in 0..3 {
        ask(&*model, &history).await.unwrap();
    }
    let has_it = |(_, body): (_, Value)| body["messages"][2]["reasoning_content"].is_string();
    assert_eq!(
        Vec::from_iter(server.requests().into_iter().map(has_it)),
        [false, true, false, false]
    );
}

#[tokio::test]
async fn kimi_k2_gets_every_id_in_its_own_form() {
    let own = json!({ "id": "functions.read_file:0", "function": { "name": "read_file" } });
    let reply = json!({ "choices": [{ "message": { "tool_calls": [own] } }] });
    let server = Server::start([Answer::ok(reply)]).await;
    let model = server.model_with("openai:moonshotai/Kimi-K2.5", &[]);
    let foreign = Message::Results(vec![call("toolu_1").answer(Output::ok("done"))]);
    let mut history = vec![user("Go."), asks(&[call("toolu_1")]), foreign];
    let mut naive = accepted(Vendor::OpenAi, &history);
    naive["model"] = "kimi-k2.5".into();
    assert!(Vendor::OpenAi.check(&naive).is_err());

    for _ in 0..3 {
        let reply = ask(&*model, &history).await.unwrap();
        answer(&mut history, reply);
    }
    let (_, body) = server.requests().pop().unwrap();
    Vendor::OpenAi.check(&body).unwrap();
    let ids = [3, 5, 7].map(|at| body["messages"][at]["tool_call_id"].as_str().unwrap());
    assert_eq!(ids, [0, 1, 2].map(|number| format!("functions.read_file:{number}")));
}
