//! Thinking goes back untouched to the model that wrote it, and to no other.

use models::{Message, Script, Vendor, scripted, silent};
use serde_json::json;

use crate::sample::{accepted, answer, events, request, stream, tool, user};
use crate::server::{Answer, Server, ask};

fn script() -> Script {
    Script::new().call("read_file", json!({ "path": "a.txt" })).thinking().repeat()
}

async fn after_one_turn(vendor: Vendor) -> Vec<Message> {
    let mut history = vec![user("Go.")];
    let reply = ask(&*scripted(vendor, script(), silent()), &history).await.unwrap();
    assert_eq!(reply.text, "", "thinking is not part of the answer");
    answer(&mut history, reply);
    history
}

fn holds_thinking(body: &serde_json::Value) -> bool {
    ["The script says", "c2NyaXB0ZWQ="].iter().any(|mark| body.to_string().contains(mark))
}

#[tokio::test]
async fn thinking_goes_back_to_its_own_vendor_only_even_after_saving() {
    for writer in Vendor::ALL {
        let saved = serde_json::to_string(&after_one_turn(writer).await).unwrap();
        let history: Vec<Message> = serde_json::from_str(&saved).unwrap();
        for reader in Vendor::ALL {
            assert_eq!(
                holds_thinking(&accepted(reader, &history)),
                reader == writer,
                "{writer} to {reader}"
            );
        }
    }
}

#[tokio::test]
async fn thinking_does_not_go_to_another_model_that_speaks_the_same_format() {
    for vendor in Vendor::ALL {
        let server = Server::start([Answer::ok(stream(vendor, script()))]).await;
        ask(&*server.model(vendor), &after_one_turn(vendor).await).await.unwrap();
        assert!(!holds_thinking(&server.requests()[0].1), "{vendor}");
    }
}

#[tokio::test]
async fn a_new_tool_costs_anthropic_its_old_thinking_but_not_its_new() {
    let vendor = Vendor::Anthropic;
    let mut history = after_one_turn(vendor).await;
    let tools = [tool("read_file"), tool("new_tool")];

    let mut naive = accepted(vendor, &history);
    naive["tools"] = json!(tools);
    assert!(format!("{:#}", vendor.check(&naive).unwrap_err()).contains("signature"));

    let reply = scripted(vendor, script(), silent()).reply(request(&history, &tools)).await;
    answer(&mut history, reply.unwrap());
    let body = vendor.encode(request(&history, &tools));
    vendor.check(&body).unwrap();
    assert_eq!([1, 3].map(|turn| holds_thinking(&body["messages"][turn])), [false, true]);
}

#[tokio::test]
async fn a_reply_that_the_host_edits_is_sent_as_edited() {
    for vendor in Vendor::ALL {
        let mut history = after_one_turn(vendor).await;
        let Message::Assistant(reply) = &mut history[1] else { panic!("not a reply") };
        reply.calls[0].arguments = json!({ "path": "edited.txt" });
        let body = accepted(vendor, &history);
        assert!(body.to_string().contains("edited.txt") && !holds_thinking(&body), "{vendor}");
    }
}

#[tokio::test]
async fn anthropic_gets_its_blocks_back_in_order_less_the_blank_ones() {
    let blocks = json!([
        { "type": "redacted_thinking", "data": "opaque" },
        { "type": "tool_use", "id": "a", "name": "read_file", "input": {} },
        { "type": "thinking", "thinking": "", "signature": "signed" },
        { "type": "tool_use", "id": "b", "name": "read_file", "input": {} },
        { "type": "text", "text": "" },
    ]);
    let body = second_request(Vendor::Anthropic, json!({ "content": blocks }).to_string()).await;
    assert_eq!(body["messages"][1]["content"], json!(blocks.as_array().unwrap()[..4]));
}

#[tokio::test]
async fn gemini_gets_a_signature_back_on_the_part_that_had_it() {
    let parts = [json!({ "text": "Hi" }), json!({ "text": "", "thoughtSignature": "c2ln" })];
    let chunks = [
        json!({ "candidates": [{ "content": { "parts": [parts[0]] } }] }),
        json!({ "candidates": [{ "content": { "parts": [parts[1]] }, "finishReason": "STOP" }] }),
    ];
    assert_eq!(
        second_request(Vendor::Gemini, events(&chunks)).await["contents"][1]["parts"],
        json!(parts)
    );
}

#[tokio::test]
async fn a_signature_on_a_chat_completions_call_goes_back_too() {
    let signature = json!({ "google": { "thought_signature": "c2ln" } });
    let call =
        json!({ "id": "a", "function": { "name": "read_file" }, "extra_content": signature });
    let chunk =
        json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }] });
    let body = second_request(Vendor::OpenAi, events(&[chunk])).await;
    assert_eq!(body["messages"][2]["tool_calls"][0]["extra_content"], signature);
}

#[tokio::test]
async fn thinking_that_came_in_fragments_goes_back_in_whole_blocks() {
    let text = |index, text, signature| json!({ "type": "reasoning.text", "index": index, "text": text, "signature": signature });
    let encrypted =
        |id| json!({ "type": "reasoning.encrypted", "index": 0, "id": id, "data": "e" });
    let summary = |words| json!({ "type": "reasoning.summary", "index": 0, "summary": words });
    for (fragments, blocks) in [
        (
            json!([text(0, "Let ", ""), text(1, "So", ""), text(0, "me", ""), { "index": 0, "signature": "s" }]),
            json!([text(0, "Let me", "s"), text(1, "So", "")]),
        ),
        (
            json!([text(0, "One", ""), text(0, "", "s"), text(0, "Two", ""), text(0, "", "t")]),
            json!([text(0, "One", "s"), text(0, "Two", "t")]),
        ),
        (
            json!([summary("A"), summary("B"), encrypted("a"), summary("C"), encrypted("b")]),
            json!([summary("AB"), encrypted("a"), summary("C"), encrypted("b")]),
        ),
    ] {
        let deltas =
            fragments.as_array().unwrap().iter().map(|f| json!({ "reasoning_details": [f] }));
        let mut chunks: Vec<_> =
            deltas.map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
        chunks.push(
            json!({ "choices": [{ "delta": { "content": "Hi." }, "finish_reason": "stop" }] }),
        );
        let body = second_request(Vendor::OpenAi, events(&chunks)).await;
        assert_eq!(body["messages"][2]["reasoning_details"], blocks);
    }
}

#[tokio::test]
async fn thinking_in_tags_is_neither_shown_nor_part_of_the_answer() {
    for (said, text) in [
        ("<think>hm</think>Yes.", "Yes."),
        ("\n<think>\né <b> </thin\n</think>\n\n[THINK]more[/THINK] <b>Yes.</b>", "<b>Yes.</b>"),
        ("<thought></thought>", ""),
        ("Write <think>hm</think>.", "Write <think>hm</think>."),
        ("<think> is a tag.", "<think> is a tag."),
        (" <thi", " <thi"),
    ] {
        let letters = said.chars().map(|c| json!({ "choices": [{ "delta": { "content": c } }] }));
        let stop = json!({ "choices": [{ "finish_reason": "stop" }] });
        let by_letter = (Vendor::OpenAi, events(&Vec::from_iter(letters.chain([stop]))));
        let streams = Vendor::ALL.map(|vendor| (vendor, stream(vendor, Script::new().say(said))));
        for (vendor, stream) in streams.into_iter().chain([by_letter]) {
            let server = Server::start([Answer::ok(stream)]).await;
            let reply = server.ask(vendor).await.unwrap();
            assert_eq!([reply.text, server.heard().text.concat()], [text, text], "{vendor}");
        }
    }
}

#[tokio::test]
async fn thinking_in_tags_goes_back_to_the_model_that_wrote_it() {
    for vendor in Vendor::ALL {
        let first = stream(vendor, Script::new().say("<think>hm</think>Yes."));
        assert!(second_request(vendor, first).await.to_string().contains("<think>hm</think>Yes."));
    }
}

async fn second_request(vendor: Vendor, first_reply: String) -> serde_json::Value {
    let server = Server::start([Answer::ok(first_reply)]).await;
    let mut history = vec![user("Go.")];
    answer(&mut history, server.ask(vendor).await.unwrap());
    ask(&*server.model(vendor), &history).await.unwrap();
    server.requests().remove(1).1
}

#[tokio::test]
async fn thinking_that_the_vendor_no_longer_accepts_is_left_out_from_then_on() {
    for vendor in Vendor::ALL {
        let good = Answer::ok(stream(vendor, script()));
        let refusal = Answer::new(400, json!({ "error": { "message": "Invalid signature" } }));
        let server = Server::start([good.clone(), refusal, good]).await;
        let (model, mut history) = (server.model(vendor), vec![user("Go.")]);
        answer(&mut history, server.ask(vendor).await.unwrap());
        ask(&*model, &history).await.unwrap();
        ask(&*model, &history).await.unwrap();
        let sent: Vec<_> = server.requests().iter().map(|(_, body)| holds_thinking(body)).collect();
        assert_eq!(sent, [false, true, false, false], "{vendor}");
    }
}
