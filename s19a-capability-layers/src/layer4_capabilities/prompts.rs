//! Prompts: words that a server has written and the *user* chooses to send. The model is never
//! offered one. It just receives a message, as if the user had typed it.

use anyhow::Result;
use rmcp::model::{
    CallToolResult, GetPromptRequestParams, JsonObject, Prompt, PromptMessage, Role,
};
use s19_mcp::to_output;
use serde_json::Value;

use super::{offers, pages};
use crate::Server;

impl Server {
    /// Its prompts. None, if it does not offer them.
    pub async fn prompts(&self) -> Result<Vec<Prompt>> {
        let listed = self.request(|client| async move {
            if offers(&client).prompts.is_none() {
                return Ok(Vec::new());
            }
            let ask = |page| client.service().list_prompts(page);
            pages::all(self.name(), ask, |it| (it.prompts, it.next_cursor)).await
        });
        Ok(listed.await?)
    }

    /// Has the server fill in a prompt, and returns it as one message.
    pub async fn prompt(&self, name: &str, mut arguments: JsonObject) -> Result<String> {
        // Unlike a tool's, a prompt's arguments are all strings.
        for value in arguments.values_mut().filter(|value| !value.is_string()) {
            *value = Value::String(value.to_string());
        }
        let request = &GetPromptRequestParams::new(name).with_arguments(arguments);
        let filled = self
            .request(|client| async move { client.service().get_prompt(request.clone()).await });
        let messages: Vec<_> = filled.await?.messages.into_iter().map(to_text).collect();
        Ok(messages.join("\n\n"))
    }
}

/// A prompt may script the model's side too. That is quoted, never put into the model's mouth.
fn to_text(message: PromptMessage) -> String {
    let text = to_output(CallToolResult::success(vec![message.content])).text();
    if message.role == Role::Assistant { format!("[The assistant replies:]\n{text}") } else { text }
}
