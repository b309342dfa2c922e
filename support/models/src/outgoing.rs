//! Tidies a copy of the history on its way to an adapter, so that what one model wrote is
//! acceptable to every other, and no adapter has to think about it.
//!
//! It does not answer calls: that is the loop's duty (see `repair.rs`), and a vendor's refusal is
//! how a loop that forgets is found out.

use serde_json::{Value, json};

use crate::adapters::{Adapter, Decoded};
use crate::concessions::Concessions;
use crate::ids::{Answers, Ids};
use crate::seal::Seal;
use crate::{
    Content, Message, Output, Prompt, Reply, Request, ToolCall, ToolResult, breakpoints, image,
    is_portable_name, name,
};

// Vendors refuse blank text, so each kind of silence gets a few words.
const NO_MESSAGE: &str = "(no message)";
const NO_REPLY: &str = "(no reply)";
const NO_OUTPUT: &str = "(no output)";

/// A request body, and what is needed to take in the reply to it.
pub(crate) struct Outgoing {
    pub(crate) body: Value,
    /// What the body holds that a model might refuse.
    pub(crate) holds: Concessions,
    ids: Ids,
    seal: Seal,
}

impl Outgoing {
    pub(crate) fn new(
        adapter: &Adapter,
        model: &str,
        request: Request<'_>,
        leave: &Concessions,
    ) -> Self {
        let mut messages = fill_silences(request.messages);
        let images = image::fit(&mut messages, adapter.image_types, &leave.images);
        let system = if is_blank(request.system) { "" } else { request.system };
        let mut this = Self {
            body: Value::Null,
            holds: Concessions { images, ..Concessions::default() },
            ids: Ids::new(adapter, model),
            seal: Seal::new(format!("{}:{model}", adapter.name), adapter.binds_thinking),
        };
        this.seal.show(&(system, request.tools));

        let mut renamed: Vec<(String, String)> = Vec::new();
        for message in &mut messages {
            let asked = std::mem::take(&mut renamed);
            match message {
                Message::User(_) => {}
                Message::Assistant(reply) => renamed = this.tidy_reply(reply, leave),
                Message::Results(results) => {
                    let mut answers = Answers::new(std::mem::take(results));
                    for (old_id, call_id) in asked {
                        let answer = answers.take(&old_id);
                        results.extend(answer.map(|found| ToolResult { call_id, ..found }));
                    }
                    results.extend(answers.rest());
                }
            }
            this.seal.show(message);
        }
        this.body = (adapter.encode)(model, Request { system, messages: &messages, ..request });
        leave.apply(&mut this.body);
        this.holds.reasoning = leave.reasoning.fill(adapter, &mut this.body);
        breakpoints::add(&mut this.body, Request { system, ..request });
        let sent = adapter.optional_fields.iter().filter(|field| this.body.get(field).is_some());
        this.holds.fields = sent.copied().collect();
        this.holds.description = crate::descriptions::longest(&this.body);
        this.holds.max_tokens = this.body["max_tokens"].as_u64();
        this
    }

    /// Makes the model's answer to this request fit to join the history.
    pub(crate) fn accept(mut self, decoded: Decoded) -> Reply {
        let mut reply = Reply { usage: decoded.usage, ..Reply::new(decoded.text, decoded.calls) };
        reply.calls.iter_mut().for_each(|call| self.ids.mend(call, true));
        self.seal.put_on(&mut reply, decoded.turn);
        reply
    }

    /// Returns each call's old id and its new one.
    fn tidy_reply(&mut self, reply: &mut Reply, leave: &Concessions) -> Vec<(String, String)> {
        let is_own = self.seal.is_author_of(reply);
        let fits = self.seal.fits(reply);
        reply.original.take_if(|original| !fits || leave.thinking.contains(&original.seal));
        self.holds.thinking.extend(reply.original.iter().map(|original| original.seal.clone()));
        let mended = reply.calls.iter_mut().map(|call| {
            let old_id = call.id.clone();
            tidy_call(call);
            self.ids.mend(call, is_own);
            (old_id, call.id.clone())
        });
        mended.collect()
    }
}

fn tidy_call(call: &mut ToolCall) {
    if !is_portable_name(&call.name) {
        call.name = name::made_portable(&call.name);
    }
    // The model still sees what it wrote, beside the error that it got for it.
    if !call.arguments.is_object() {
        call.arguments = json!({ "invalid_json": call.arguments.take() });
    }
}

/// Leaves no blank text, no two user messages in a row, and no reply that answers nothing.
fn fill_silences(history: &[Message]) -> Vec<Message> {
    let mut messages = Vec::with_capacity(history.len());
    for message in history {
        match (message, messages.last_mut()) {
            (Message::User(marked), Some(Message::User(before))) => {
                before.extend(["\n\n", &words(marked)]);
            }
            (Message::User(marked), _) => messages.push(Message::User(words(marked))),
            (Message::Assistant(reply), before) => {
                if matches!(before, None | Some(Message::Assistant(_))) {
                    messages.push(Message::User(NO_MESSAGE.into()));
                }
                let is_empty = reply.calls.is_empty() && is_blank(&reply.text);
                let reply = if is_empty { Reply::new(NO_REPLY, Vec::new()) } else { reply.clone() };
                messages.push(Message::Assistant(reply));
            }
            (Message::Results(results), _) if results.is_empty() => {}
            (Message::Results(results), _) => {
                let mut results = results.clone();
                results.iter_mut().for_each(|result| fill_output(&mut result.output));
                messages.push(Message::Results(results));
            }
        }
    }
    messages
}

fn fill_output(output: &mut Output) {
    output.content.retain(|piece| !matches!(piece, Content::Text { text } if is_blank(text)));
    if output.content.is_empty() {
        *output = Output::new(output.status, NO_OUTPUT);
    }
}

/// A vendor has no place for who wrote what.
fn words(marked: &str) -> String {
    let text = Prompt::from_marked(marked).to_string();
    if is_blank(&text) { NO_MESSAGE.into() } else { text }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
