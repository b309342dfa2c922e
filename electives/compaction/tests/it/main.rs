//! The checkpoints of `compaction`.

mod any_history;
mod binary;
mod exercises;
mod steps;
mod summaries;
mod windows;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use compaction::{Compacting, SUMMARISER};
use models::{Message, Model, Output, Reply, Request, Script, ToolCall, Vendor};
use serde_json::json;

/// Text of about this many tokens, which begins and ends with `mark`.
fn text(mark: &str, tokens: usize) -> String {
    format!("<{mark}>{}</{mark}>", "word".repeat(tokens))
}

fn user(text: &str) -> Message {
    Message::User(text.into())
}

fn said(text: &str) -> Message {
    Message::Assistant(Reply::new(text, Vec::new()))
}

/// A reply that calls each `(tool, id, tokens)`, and results of those sizes.
fn round(calls: &[(&str, &str, usize)]) -> Vec<Message> {
    let (mut asked, mut results) = (Vec::new(), Vec::new());
    for &(name, id, tokens) in calls {
        let call = ToolCall { id: id.into(), name: name.into(), arguments: json!({"path": id}) };
        results.push(call.answer(Output::ok(text(id, tokens))));
        asked.push(call);
    }
    vec![Message::Assistant(Reply::new("", asked)), Message::Results(results)]
}

/// A script that has a summary, and says "Done." to all else.
fn script(window: u64) -> Script {
    Script::new().say("SUMMARY").when(SUMMARISER).say("Done.").repeat().window(window)
}

/// What reached a scripted vendor.
#[derive(Clone)]
struct Sent {
    is_for_summary: bool,
    messages: Vec<Message>,
    was_taken: bool,
}

struct Spy {
    model: Box<dyn Model>,
    sent: Mutex<Vec<Sent>>,
}

#[async_trait]
impl Model for Spy {
    fn name(&self) -> String {
        self.model.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let outcome = self.model.reply(request).await;
        let (is_for_summary, was_taken) = (request.system == SUMMARISER, outcome.is_ok());
        let sent = Sent { is_for_summary, messages: request.messages.to_vec(), was_taken };
        self.sent.lock().unwrap().push(sent);
        outcome
    }
}

/// `Compacting` over a scripted vendor. It keeps skills, and spares the reports of subagents.
struct Bench {
    model: Arc<Compacting>,
    spy: Arc<Spy>,
}

impl Bench {
    fn new(vendor: Vendor, script: Script, window: Option<u64>) -> Self {
        let model = models::scripted(vendor, script, models::silent());
        let spy = Arc::new(Spy { model, sent: Mutex::default() });
        let model =
            Compacting::new(Box::new(spy.clone()), window).keep("load_skill").spare("run_agent");
        Self { model: Arc::new(model), spy }
    }

    fn told(window: u64) -> Self {
        Self::new(Vendor::Anthropic, script(window), Some(window))
    }

    /// Returns the view that the vendor took.
    async fn send(&self, messages: &[Message]) -> Result<Vec<Message>> {
        Ok(self.ask(messages).await?.0)
    }

    /// That view, and the reply to it.
    async fn ask(&self, messages: &[Message]) -> Result<(Vec<Message>, Reply)> {
        let reply = self.model.reply(Request { system: "Be brief.", messages, tools: &[] }).await?;
        Ok((self.spy.sent.lock().unwrap().last().unwrap().messages.clone(), reply))
    }

    fn sent(&self, is_wanted: fn(&Sent) -> bool) -> Vec<Sent> {
        self.spy.sent.lock().unwrap().iter().filter(|sent| is_wanted(sent)).cloned().collect()
    }
}

fn holds(messages: &[Message], text: &str) -> bool {
    s01_loop::transcript(messages).contains(text)
}
