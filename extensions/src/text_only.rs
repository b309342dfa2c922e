//! The stand-in for a model that takes only text.
//!
//! It knows only what it can read in that text, so an adapter that leaves something out fails.

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use models::{Message, Model, Output, Reply, Request, Script, ToolCall, ToolSpec, Vendor};
use serde_json::{Value, json};

/// Follows a script, and speaks in `<tools>`, `<tool_call>` and `<tool_response>`.
pub struct TextOnly(Box<dyn Model>);

impl TextOnly {
    /// A model that follows `script`.
    pub fn new(script: Script) -> Self {
        Self(models::scripted(Vendor::Anthropic, script, models::silent()))
    }
}

#[async_trait]
impl Model for TextOnly {
    fn name(&self) -> String {
        "text-only (scripted)".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        ensure!(request.tools.is_empty(), "this model has no tools field");
        let lines = between(request.system, "tools")
            .last()
            .unwrap_or("")
            .lines()
            .filter(|line| !line.trim().is_empty());
        let tool = |line| {
            serde_json::from_str(line)
                .with_context(|| format!("this line of <tools> is not a tool: {line}"))
        };
        let tools = lines.map(tool).collect::<Result<Vec<ToolSpec>>>()?;
        let mut messages = Vec::new();
        for message in request.messages {
            messages.push(understand(message, &messages)?);
        }

        let reply =
            self.0.reply(Request { system: "", messages: &messages, tools: &tools }).await?;
        let calls =
            reply.calls.iter().map(|call| json!({"name": call.name, "arguments": call.arguments}));
        let calls: String = calls.map(|call| format!("\n<tool_call>{call}</tool_call>")).collect();
        Ok(Reply::new(reply.text + &calls, Vec::new()))
    }
}

fn understand(message: &Message, earlier: &[Message]) -> Result<Message> {
    match (message, earlier.last()) {
        (Message::User(text), Some(Message::Assistant(asked))) if !asked.calls.is_empty() => {
            let responses: Vec<&str> = between(text, "tool_response").collect();
            let (calls, count) = (asked.calls.len(), responses.len());
            ensure!(
                calls == count,
                "the model made {calls} calls, and the next message has {count} <tool_response>"
            );
            let output =
                |text: &str| text.strip_prefix("error: ").map_or(Output::ok(text), Output::error);
            let results = asked
                .calls
                .iter()
                .zip(responses)
                .map(|(call, text)| call.answer(output(text.trim_matches('\n'))));
            Ok(Message::Results(results.collect()))
        }
        (Message::User(text), _) => {
            ensure!(
                !text.contains("<tool_response>"),
                "the model sees a response, but not its own <tool_call> before it"
            );
            Ok(message.clone())
        }
        (Message::Assistant(reply), _) if reply.calls.is_empty() => {
            let mut calls = Vec::new();
            for text in between(&reply.text, "tool_call") {
                let call: Value = serde_json::from_str(text)
                    .with_context(|| format!("this <tool_call> is not JSON: {text}"))?;
                let name = call["name"].as_str().context("a <tool_call> has no name")?.into();
                calls.push(ToolCall {
                    id: format!("call_{}_{}", earlier.len(), calls.len()),
                    name,
                    arguments: call["arguments"].clone(),
                });
            }
            Ok(Message::Assistant(Reply::new(&reply.text, calls)))
        }
        _ => bail!("this model takes only text, but a message holds calls or results"),
    }
}

fn between<'a>(text: &'a str, tag: &str) -> impl Iterator<Item = &'a str> {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let insides = text.split(&open).skip(1).filter_map(|rest| Some(rest.split_once(&close)?.0));
    insides.collect::<Vec<_>>().into_iter()
}
