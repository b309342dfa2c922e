//! Prompts: words that a server has written and the *user* chooses to send. The model is never
//! offered one. It just receives a message, as if the user had typed it.

use rmcp::ServiceError;
use rmcp::model::{
    CallToolResult, GetPromptRequestParams, JsonObject, Prompt, PromptMessage, Role,
};
use s19_mcp::{Client, to_output};
use serde_json::Value;

use super::{Connection, offers, pages::every_page};

pub(crate) async fn list(client: &Connection) -> Result<Vec<Prompt>, ServiceError> {
    if offers(client).prompts.is_none() {
        return Ok(Vec::new());
    }
    let what = format!("the prompt list of `{}`", client.name());
    let ask = |page| client.service().list_prompts(page);
    every_page(&what, ask, |page| (page.prompts, page.next_cursor)).await
}

pub(crate) async fn get(
    client: &Connection,
    name: &str,
    mut arguments: JsonObject,
) -> Result<String, ServiceError> {
    // Unlike a tool's, a prompt's arguments are all strings.
    for value in arguments.values_mut().filter(|value| !value.is_string()) {
        *value = Value::String(value.to_string());
    }
    let request = GetPromptRequestParams::new(name).with_arguments(arguments);
    let messages = client.service().get_prompt(request).await?.messages;
    Ok(messages.into_iter().map(to_text).collect::<Vec<_>>().join("\n\n"))
}

/// A prompt may script the model's side too. That is quoted, never put into the model's mouth.
fn to_text(message: PromptMessage) -> String {
    let text = to_output(CallToolResult::success(vec![message.content])).text();
    if message.role == Role::Assistant { format!("[The assistant replies:]\n{text}") } else { text }
}
