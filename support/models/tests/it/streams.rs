//! Streams as they come off a network, and as servers that are only roughly compatible write them.

use models::{Script, ScriptedVendor, Vendor};
use serde_json::{Value, json};

use crate::sample::{accepted, events, stream, user};
use crate::server::{Answer, Server, Then, ask};

const TEXT: &str = "Reading both files, très vite 🦀, one moment.";

fn script() -> Script {
    let script =
        Script::new().say(TEXT).and_call("read_file", json!({ "path": "é/long-name.txt" }));
    script.and_call("list", json!({})).thinking()
}

async fn assert_decodes(vendor: Vendor, answer: Answer) -> Server {
    let server = Server::start([answer]).await;
    let reply = server.ask(vendor).await.unwrap();
    let calls: Vec<_> = reply.calls.iter().map(|call| json!([call.name, call.arguments])).collect();
    assert_eq!(calls, [json!(["read_file", { "path": "é/long-name.txt" }]), json!(["list", {}])]);
    assert_eq!([reply.text, server.heard().text.concat()], [TEXT, TEXT]);
    server
}

#[tokio::test]
async fn a_stream_may_be_split_anywhere_and_use_any_line_ending() {
    for vendor in Vendor::ALL {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}: waiting\n\n{}", stream(vendor, script()).trim_end());
            let server =
                assert_decodes(vendor, Answer::ok(text.replace('\n', ending)).bytewise()).await;
            assert!(server.heard().text.len() > 1, "text is passed on as it comes");
        }
    }
}

#[tokio::test]
async fn a_server_may_answer_without_streaming() {
    for vendor in Vendor::ALL {
        let whole = ScriptedVendor::new(vendor, script()).answer(&accepted(vendor, &[user("Go.")]));
        assert_decodes(vendor, Answer::ok(format!("\n {:#}", whole.unwrap()))).await;
    }
}

#[tokio::test]
async fn a_complete_reply_is_used_even_if_the_server_never_hangs_up() {
    for vendor in [Vendor::Anthropic, Vendor::OpenAi] {
        assert_decodes(vendor, Answer::ok(stream(vendor, script())).then(Then::Hang)).await;
    }
}

#[tokio::test]
async fn a_stream_that_is_cut_off_at_any_point_yields_no_call() {
    for (vendor, last_word) in Vendor::ALL.into_iter().zip([
        "message_delta",
        "\"finish_reason\":\"",
        "STOP",
        "response.completed",
    ]) {
        let text = stream(vendor, script());
        let end = text.rfind(last_word).unwrap();
        let between_events = text.match_indices("\n\n").map(|(at, _)| at + 2);
        let cuts = between_events
            .chain((0..end).step_by(97))
            .filter(|&at| at < end && text.is_char_boundary(at));
        for (at, then) in cuts.zip([Then::End, Then::Break].into_iter().cycle()) {
            let error =
                Server::start([Answer::ok(&text[..at]).then(then)]).await.error(vendor).await;
            assert!(error.contains("cut off before its end"), "at {at}: {error}");
        }
    }
}

#[tokio::test]
async fn a_server_that_falls_silent_is_given_up_on() {
    for answer in [Answer::new(0, ""), Answer::ok(": waiting\n\n")] {
        let server = Server::start([answer.then(Then::Hang)]).await;
        let model = server.model_with("openai", &[("AGENT_MODEL_TIMEOUT", "0.2")]);
        let error = ask(&*model, &[user("Go.")]).await.unwrap_err().to_string();
        assert!(
            error.contains("sent nothing for 0.2 s") && error.contains("AGENT_MODEL_TIMEOUT"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_reply_that_never_ends_is_stopped_at_a_limit() {
    let line = format!(": {}", "x".repeat(100_000));
    for (body, limit) in
        [(format!("{line}\n"), "64 MiB"), (line, "8 MiB"), ("[".repeat(100_000), "8 MiB")]
    {
        let error =
            Server::start([Answer::ok(body).then(Then::Repeat)]).await.error(Vendor::OpenAi).await;
        assert!(error.contains(&format!("limit of {limit}")), "{error}");
    }
}

#[tokio::test]
async fn an_event_with_any_field_of_the_wrong_type_causes_no_panic() {
    for vendor in Vendor::ALL {
        let text = stream(vendor, Script::new().say("Hi.").and_call("f", json!({})).thinking());
        let data =
            text.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok());
        let sound = Value::from_iter(data.collect::<Vec<Value>>());
        let spoiled = pointers(&sound, "").into_iter().map(|pointer| {
            let mut all = sound.clone();
            *all.pointer_mut(&pointer).unwrap() = json!(7);
            Answer::ok(events(all.as_array().unwrap()))
        });
        let spoiled: Vec<_> = spoiled.collect();
        let server = Server::start(spoiled.clone()).await;
        for _ in &spoiled {
            if let Err(error) = server.ask(vendor).await {
                assert!(error.to_string().starts_with(vendor.name()));
            }
        }
        assert_eq!(server.requests().len(), spoiled.len());
    }
}

/// The JSON pointer of everything inside `value`.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let fields =
        value.as_object().into_iter().flatten().map(|(key, inner)| (format!("{at}/{key}"), inner));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(n, inner)| (format!("{at}/{n}"), inner));
    fields.chain(items).flat_map(|(at, inner)| [pointers(inner, &at), vec![at]].concat()).collect()
}
