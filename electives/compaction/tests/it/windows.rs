//! Learning how much room there is, from a vendor that does not make it easy.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use compaction::{Compacting, SUMMARISER};
use models::{Failure, FailureKind, Message, Model, Reply, Request, Script, Vendor};
use serde_json::json;

use crate::steps::long_chat;
use crate::{Bench, holds, round, said, text, user};

#[tokio::test]
async fn long_thinking_costs_no_result_and_no_later_prompt() {
    let script = Script::new().say(format!("<think>{}</think>Yes.", "hmm ".repeat(20_000)));
    for vendor in Vendor::ALL {
        let script = script.clone().say("Done.").repeat().in_order().window(200_000);
        let bench = Bench::new(vendor, script, Some(200_000));
        let (_, reply) = bench.ask(&[user("Think.")]).await.unwrap();
        let mut history = vec![user("Think."), Message::Assistant(reply), user("Go on.")];
        assert!(bench.ask(&history).await.unwrap().1.usage.unwrap().input > 20_000, "{vendor}");

        history.extend(round(&[("read", "large", 60_000)]));
        assert!(bench.send(&history).await.unwrap() == history, "{vendor}");
        bench.send(&[user(&text("paste", 100_000))]).await.unwrap();
    }
}

#[test]
fn hidden_thinking_is_counted_by_its_bill_but_only_if_it_goes_back() {
    let thinking = |turn| {
        let original = json!({"author": "a", "seal": "s", "turn": turn});
        let reply =
            json!({"text": "", "calls": [], "usage": {"output": 20_000}, "original": original});
        serde_json::from_value::<Reply>(reply).unwrap().thinking_tokens()
    };
    assert_eq!(
        thinking(json!([{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}])),
        20_000
    );
    assert_eq!(thinking(json!({"role": "assistant", "content": ""})), 0);
}

/// Refuses, without saying why, what is over 4,000 tokens or holds `poison`.
/// It keeps each request, but for those for a summary.
#[derive(Default)]
struct Curt(Mutex<Vec<Vec<Message>>>);

#[async_trait]
impl Model for Curt {
    fn name(&self) -> String {
        "curt".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        if request.system != SUMMARISER {
            self.0.lock().unwrap().push(request.messages.to_vec());
        }
        if request.tokens() > 4000 || holds(request.messages, "poison") {
            let mut failure = Failure::new(FailureKind::Other, "no");
            failure.is_unexplained = true;
            return Err(failure.into());
        }
        Ok(Reply::new("SUMMARY", Vec::new()))
    }
}

fn curt() -> (Arc<Curt>, impl AsyncFn(&[Message]) -> Result<Reply>) {
    let vendor = Arc::new(Curt::default());
    let model = Compacting::new(Box::new(vendor.clone()), None);
    let send = async move |messages: &[Message]| {
        model.reply(Request { system: "", messages, tools: &[] }).await
    };
    (vendor, send)
}

#[tokio::test]
async fn a_refusal_in_unknown_words_is_met_with_less_each_time() {
    let (vendor, send) = curt();
    for answers in 0..80 {
        send(&long_chat(answers)).await.unwrap();
    }
    let sent = vendor.0.lock().unwrap().clone();
    assert!(holds(sent.last().unwrap(), "the task") && sent.len() < 90, "{}", sent.len());

    // As after a restart, and with one result that is too much by itself.
    curt().1(&long_chat(30)).await.unwrap();
    send(&[vec![user("task")], round(&[("read", "huge", 50_000)])].concat()).await.unwrap();
}

#[tokio::test]
async fn a_refusal_that_is_not_about_size_is_reported_and_costs_the_view_nothing() {
    let (vendor, send) = curt();
    let count = || std::mem::take(&mut *vendor.0.lock().unwrap()).len();
    assert_eq!(send(&[user("poison")]).await.unwrap_err().to_string(), "no");
    assert_eq!(count(), 1, "there was nothing to leave out");

    let then = |prompt| [long_chat(12), vec![said("Yes."), user(prompt)]].concat();
    assert_eq!(send(&then("poison")).await.unwrap_err().to_string(), "no");
    assert_eq!(count(), 2, "one try with less");
    send(&then("more")).await.unwrap();
    assert_eq!(vendor.0.lock().unwrap()[0], then("more"));

    send(&[long_chat(8), vec![said("Yes."), user("poison")]].concat()).await.unwrap_err();
    assert_eq!(count(), 2, "a larger request has worked");
}
