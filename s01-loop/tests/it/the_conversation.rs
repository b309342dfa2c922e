use anyhow::{Result, ensure};
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall};
use s01_loop::{Agent, Conversation, ReadFile, Workspace};
use serde_json::json;
use tokio_util::sync::CancellationToken;

/// Answers with every prompt that it was sent. It refuses a long one, and fails after a call.
struct Parrot;

#[async_trait]
impl Model for Parrot {
    fn name(&self) -> String {
        "parrot".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        ensure!(matches!(request.messages.last(), Some(Message::User(_))), "the line went dead");
        let prompts = request.messages.iter().filter_map(|message| match message {
            Message::User(prompt) => Some(prompt.as_str()),
            _ => None,
        });
        let prompts = prompts.collect::<Vec<_>>().join(" ");
        ensure!(prompts.len() < 100, "too long");
        let call = ToolCall { id: "1".into(), name: "read_file".into(), arguments: json!({}) };
        let calls = prompts.ends_with("Read.").then_some(call);
        Ok(Reply::new(prompts, calls.into_iter().collect()))
    }
}

#[tokio::test]
async fn a_prompt_is_kept_only_if_it_got_a_reply() {
    let agent = Agent::new(Box::new(Parrot), ReadFile(Workspace::confined(".".as_ref()).unwrap()));
    let (go, stopped) = (CancellationToken::new(), CancellationToken::new());
    stopped.cancel();

    let mut conversation = Conversation::new();
    conversation.take_turn(&agent, "Hello.", &go).await.unwrap();
    conversation.take_turn(&agent, &"long ".repeat(20), &go).await.unwrap_err();
    conversation.take_turn(&agent, "Delete the old files.", &stopped).await.unwrap_err();
    conversation.take_turn(&agent, "Read.", &go).await.unwrap_err();

    let mut resumed = Conversation::resume(conversation.history().to_vec());
    assert_eq!(resumed.take_turn(&agent, "Bye.", &go).await.unwrap(), "Hello. Read. Bye.");
}
