//! An adapter of your own, for a model that takes only text.

use anyhow::{Context, Result};
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall, ToolResult};
use serde::Deserialize;
use serde_json::{Value, json};

/// Gives tools to a model that has no tools field.
pub struct Prompted(pub Box<dyn Model>);

#[async_trait]
impl Model for Prompted {
    fn name(&self) -> String {
        self.0.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let tools: String = request.tools.iter().map(|tool| format!("{}\n", json!(tool))).collect();
        let system = format!("{}\n<tools>\n{tools}</tools>", request.system);
        let messages: Vec<Message> = request.messages.iter().map(as_text).collect();
        let reply =
            self.0.reply(Request { system: &system, messages: &messages, tools: &[] }).await?;
        from_text(&reply.text, messages.len())
    }
}

fn as_text(message: &Message) -> Message {
    let call = |call: &ToolCall| {
        format!(
            "<tool_call>{}</tool_call>",
            json!({"name": call.name, "arguments": call.arguments})
        )
    };
    let response = |result: &ToolResult| {
        let mark = if result.output.is_error() { "error: " } else { "" };
        format!("<tool_response>{mark}{}</tool_response>", result.output.text())
    };
    match message {
        Message::User(_) => message.clone(),
        Message::Assistant(reply) => {
            let calls: String = reply.calls.iter().map(call).collect();
            Message::Assistant(Reply::new(reply.text.clone() + &calls, Vec::new()))
        }
        Message::Results(results) => Message::User(results.iter().map(response).collect()),
    }
}

#[derive(Deserialize)]
struct Asked {
    name: String,
    arguments: Value,
}

/// The model gives its calls no ids, so they are made from their place in the conversation.
fn from_text(text: &str, place: usize) -> Result<Reply> {
    let mut pieces = text.split("<tool_call>");
    let (mut words, mut calls) = (pieces.next().unwrap_or("").to_owned(), Vec::new());
    for piece in pieces {
        let (call, after) =
            piece.split_once("</tool_call>").context("the model did not finish its call")?;
        let Asked { name, arguments } =
            serde_json::from_str(call).context("the model wrote a broken call")?;
        calls.push(ToolCall { id: format!("call_{place}_{}", calls.len()), name, arguments });
        words += after;
    }
    Ok(Reply::new(words.trim(), calls))
}
