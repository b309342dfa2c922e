//! Whatever happened in a conversation, and whichever model it happened with, it can go on.

use models::{
    Content, Message, Output, Reply, Script, Status, ToolCall, Vendor, repair, scripted, silent,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sample::{accepted, answer, asks, call, image, one_round, request, tool, user};
use crate::server::{Answer, Server, ask};

/// What a script that says `words` makes of `history`.
async fn read_back(vendor: Vendor, history: &[Message], words: &str) -> String {
    ask(&*scripted(vendor, Script::new().say(words).repeat(), silent()), history)
        .await
        .unwrap()
        .text
}

#[test]
fn repair_answers_the_calls_that_an_interruption_left_open() {
    let done = call("b").answer(Output::ok("done"));
    let mut history = vec![
        user("Go."),
        asks(&[call("a"), call("b")]),
        user("Stop."),
        Message::Results(vec![done.clone()]),
    ];
    repair(&mut history);
    let results = Message::Results(vec![call("a").answer(Output::cancelled()), done]);
    assert_eq!(history, [user("Go."), asks(&[call("a"), call("b")]), results, user("Stop.")]);
}

#[tokio::test]
async fn an_empty_result_is_a_success_with_a_few_words_in_it() {
    let text = |text: &str| vec![Content::Text { text: text.into() }];
    for content in [Vec::new(), text(""), text(" \n")] {
        for vendor in Vendor::ALL {
            let said = read_back(vendor, &one_round(content.clone()), "{{1.status}} {{1}}").await;
            assert_eq!(said, "ok (no output)", "{vendor}");
        }
    }
}

#[tokio::test]
async fn results_reach_their_own_calls_whatever_their_order_and_ids() {
    let calls = [call("functions.read:0"), call("same"), call("same")];
    let results = [(1, "second"), (2, "third"), (0, "first")]
        .map(|(n, text)| calls[n].answer(Output::ok(text)));
    let history = [user("Go."), asks(&calls), Message::Results(results.into())];
    for vendor in Vendor::ALL {
        assert_eq!(read_back(vendor, &history, "{{1}} {{2}} {{3}}").await, "first second third");
    }
}

#[tokio::test]
async fn missing_and_repeated_ids_are_mended_and_the_rest_go_back_as_they_came() {
    let calls = [(None, "a"), (Some("functions.read:0"), "a"), (Some("functions.read:0"), "b")]
        .map(|(id, name)| json!({ "id": id, "function": { "name": name, "arguments": "" } }));
    let server =
        Server::start([Answer::ok(json!({ "choices": [{ "message": { "tool_calls": calls } }] }))])
            .await;
    let (model, mut history, mut ids) =
        (server.model(Vendor::OpenAi), vec![user("Go.")], Vec::new());
    for _ in 0..2 {
        let reply = ask(&*model, &history).await.unwrap();
        ids.extend(reply.calls.iter().map(|call| call.id.clone()));
        answer(&mut history, reply);
    }
    let own = |number| format!("functions.read:{number}");
    assert_eq!(ids, ["call_1", &own(0), &own(2), "call_2", &own(4), &own(5)]);
    assert_eq!(server.requests()[1].1["messages"][4]["tool_call_id"], "functions.read:0");
}

#[tokio::test]
async fn a_call_with_no_name_does_not_spoil_the_history() {
    for vendor in Vendor::ALL {
        let model = scripted(vendor, Script::new().call("", json!({})).say("Fine."), silent());
        let mut history = vec![user("Go.")];
        let reply = ask(&*model, &history).await.unwrap();
        answer(&mut history, reply);
        assert_eq!(ask(&*model, &history).await.unwrap().text, "Fine.", "{vendor}");
    }
}

#[tokio::test]
async fn broken_arguments_reach_the_host_as_text_and_do_not_spoil_the_history() {
    for writer in [Vendor::Anthropic, Vendor::OpenAi, Vendor::OpenAiResponses] {
        let model =
            scripted(writer, Script::new().call("read file", json!(r#"{"path": "#)), silent());
        let mut history = vec![user("Go.")];
        let reply = ask(&*model, &history).await.unwrap();
        assert_eq!(reply.calls[0].arguments, r#"{"path": "#);
        answer(&mut history, reply);
        for reader in Vendor::ALL {
            assert!(accepted(reader, &history).to_string().contains("invalid_json"));
        }
    }
}

fn any_text() -> impl Strategy<Value = &'static str> {
    select(&["", " \n", "Hello.", "héllo {{1}} 🦀"][..])
}

fn any_call() -> impl Strategy<Value = ToolCall> {
    let ids = vec!["".into(), "a".into(), "call_1".into(), "f.x:0".into(), "x".repeat(70)];
    let names = vec!["read_file".into(), String::new(), "a.b c".into(), "9".repeat(300)];
    let arguments =
        vec![json!({}), json!({ "path": "a" }), json!("{\"pa"), json!([1]), Value::Null];
    (select(ids), select(names), select(arguments)).prop_map(|(id, name, arguments)| ToolCall {
        id,
        name,
        arguments,
    })
}

fn any_output() -> impl Strategy<Value = Output> {
    let broken = Content::Image { mime_type: "image/png".into(), data: "not base64!".into() };
    let content = prop_oneof![
        any_text().prop_map(|text| Content::Text { text: text.into() }),
        select(vec![image(1), broken])
    ];
    (select(vec![Status::Ok, Status::Error, Status::Denied]), prop::collection::vec(content, 0..3))
        .prop_map(|(status, content)| Output { status, content })
}

/// One thing that happens in a conversation.
#[derive(Clone, Debug)]
enum Step {
    User(&'static str),
    /// A reply from some model that keeps to no rule.
    Stranger(&'static str, Vec<ToolCall>),
    /// A reply with thinking and this many calls, through a real adapter.
    Vendor(Vendor, &'static str, usize),
    /// Results for some of the latest calls, last first.
    Results(Vec<Option<Output>>),
    AddTool,
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        any_text().prop_map(Step::User),
        (any_text(), prop::collection::vec(any_call(), 0..4))
            .prop_map(|(text, calls)| Step::Stranger(text, calls)),
        (select(&Vendor::ALL[..]), select(&["", " ", "Hi."][..]), 0..3usize)
            .prop_map(|(vendor, text, calls)| Step::Vendor(vendor, text, calls)),
        prop::collection::vec(prop::option::of(any_output()), 0..4).prop_map(Step::Results),
        Just(Step::AddTool),
    ]
}

async fn live_through(steps: Vec<Step>) {
    let (mut history, mut tools, mut latest) =
        (vec![user("Go.")], vec![tool("read_file")], Vec::new());
    for step in steps {
        match step {
            Step::User(text) => history.push(user(text)),
            Step::Stranger(text, calls) => {
                history.push(Message::Assistant(Reply::new(text, calls)))
            }
            Step::Vendor(vendor, text, calls) => {
                let script = Script::new().say(text).thinking().repeat();
                let script =
                    (0..calls).fold(script, |script, _| script.and_call("read_file", json!({})));
                repair(&mut history);
                let reply =
                    scripted(vendor, script, silent()).reply(request(&history, &tools)).await;
                history.push(Message::Assistant(reply.unwrap()));
            }
            Step::Results(outputs) => {
                let pairs = latest.iter().zip(outputs).rev();
                let results =
                    pairs.filter_map(|(call, output)| Some(ToolCall::answer(call, output?)));
                history.push(Message::Results(results.collect()));
            }
            Step::AddTool => tools.push(tool(&format!("tool_{}", tools.len()))),
        }
        if let Some(Message::Assistant(reply)) = history.last() {
            latest = reply.calls.clone();
        }

        // The program dies here, and a new one loads what was saved.
        let mut resumed: Vec<Message> = serde_json::from_value(json!(history)).unwrap();
        repair(&mut resumed);
        let once = resumed.clone();
        repair(&mut resumed);
        assert_eq!(resumed, once);
        for vendor in Vendor::ALL {
            vendor
                .check(&vendor.encode(request(&resumed, &tools)))
                .unwrap_or_else(|e| panic!("{vendor}: {e:#}"));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_interrupted_history_is_valid_for_every_vendor(
        steps in prop::collection::vec(any_step(), 1..12),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(live_through(steps));
    }
}
