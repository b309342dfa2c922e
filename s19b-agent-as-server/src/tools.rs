//! The tools. One starts a turn, one answers the gate and one deletes; the others only read.

use std::time::Duration;

use anyhow::{Result, ensure};
use rmcp::model::{CallToolResult, Tool, ToolAnnotations};
use s02_tools::arguments::{parse, schema};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    agent::AgentServer,
    approvals,
    list::page_of,
    store::{Decision, Id},
    view::Page,
};

const MAX_NAME_CHARS: usize = 200;
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_WAIT_SECS: f64 = 3600.0;

/// Under the minute after which many clients give up on a call.
const DEFAULT_WAIT_SECS: f64 = 30.0;

impl AgentServer {
    pub(crate) fn tools(&self) -> Vec<Tool> {
        let mut tools = vec![
            tool::<Say>(
                "messages_send",
                "Give the agent a message. This starts a turn and returns at once, with a cursor \
                 for events_wait. A new name starts a new conversation.",
            ),
            reader::<List>("conversations_list", "List the conversations, each with its state."),
            reader::<Get>(
                "conversation_get",
                "Get one conversation's state. It is idle, running, or waiting for a permission. \
                 Also says how its last turn ended.",
            ),
            reader::<Read>("messages_read", "Read a conversation's history, oldest first."),
            reader::<Fetch>("attachments_fetch", "Fetch the images in one message."),
            reader::<Poll>("events_poll", "List what has happened since a cursor."),
            reader::<Wait>("events_wait", "Like events_poll, but wait until there is something."),
            reader::<Open>("permissions_list_open", "List the calls that wait for a permission."),
            tool::<Get>("conversation_delete", "Erase an idle conversation, for good."),
        ];
        if self.parts.remote_approvals {
            tools.push(tool::<Respond>(
                "permissions_respond",
                "Allow or deny a waiting call, once.",
            ));
        }
        tools
    }

    /// `None` if there is no such tool.
    pub(crate) async fn call(&self, name: &str, input: &Value) -> Result<Option<CallToolResult>> {
        let store = &self.store;
        let answer = match name {
            "messages_send" => self.send(parse(name, input)?)?,
            "conversations_list" => {
                let List { after, limit } = parse(name, input)?;
                let all = store.with(|all| all.summaries())?;
                page_of("conversations", all, |each| each.conversation.clone(), after, limit)?
            }
            "conversation_get" => {
                let Get { conversation } = parse(name, input)?;
                json!(store.with(|all| all.summary(&conversation))?)
            }
            "messages_read" => {
                let Read { conversation, after, limit } = parse(name, input)?;
                let (after, limit) = (after.unwrap_or(0), limit.unwrap_or(usize::MAX));
                ensure!(limit > 0, "the limit must be 1 or more");
                store.with(|all| all.messages(&conversation, after, limit))?.named("messages")
            }
            "attachments_fetch" => {
                let Fetch { conversation, message } = parse(name, input)?;
                let images = store.with(|all| all.attachments(&conversation, message))?;
                return Ok(Some(CallToolResult::success(images)));
            }
            "events_poll" => {
                let Poll { after } = parse(name, input)?;
                store.with(|all| all.events(after.unwrap_or(0)))?.named("events")
            }
            "events_wait" => self.wait(parse(name, input)?).await?.named("events"),
            "permissions_list_open" => {
                let Open { after } = parse(name, input)?;
                let all = store.with(|all| all.open_requests())?;
                page_of("requests", all, |each| each.id, after, None)?
            }
            "conversation_delete" => {
                let Get { conversation } = parse(name, input)?;
                let cursor = store.with(|all| all.delete(&conversation))?;
                json!({"conversation": conversation, "cursor": cursor})
            }
            // Leaving a tool out of the list is not enough: a client can call any name it likes.
            "permissions_respond" if self.parts.remote_approvals => {
                let Respond { request, decision } = parse(name, input)?;
                approvals::respond(store, request, decision)?;
                json!({"request": request, "decision": decision})
            }
            _ => return Ok(None),
        };
        // The same JSON goes out twice: as text for a model, and as structure for a program.
        Ok(Some(CallToolResult::structured(answer)))
    }

    fn send(&self, Say { conversation, text }: Say) -> Result<Value> {
        ensure!(
            (1..=MAX_NAME_CHARS).contains(&conversation.chars().count()),
            "a conversation's name has 1 to {MAX_NAME_CHARS} characters"
        );
        ensure!(!text.trim().is_empty(), "the text is empty; say what you want done");
        ensure!(
            text.len() <= MAX_TEXT_BYTES,
            "the text is over the limit of {MAX_TEXT_BYTES} bytes"
        );
        let id = self.start_turn(conversation.clone(), text)?;
        Ok(json!({"conversation": conversation, "cursor": id}))
    }

    async fn wait(&self, Wait { after, timeout_secs, until_pause }: Wait) -> Result<Page> {
        let (after, secs) = (after.unwrap_or(0), timeout_secs.unwrap_or(DEFAULT_WAIT_SECS));
        ensure!((0.0..=MAX_WAIT_SECS).contains(&secs), "timeout_secs is from 0 to {MAX_WAIT_SECS}");
        let worth_waking = |page: &Page| match until_pause {
            Some(true) => page.more || page.has_pause(),
            _ => !page.items.is_empty(),
        };
        let something = self.store.until(|all| Ok(Some(all.events(after)?).filter(worth_waking)));
        match tokio::time::timeout(Duration::from_secs_f64(secs), something).await {
            Ok(page) => page,
            Err(_) => self.store.with(|all| all.events(after)),
        }
    }
}

fn tool<Arguments: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, schema::<Arguments>().as_object().cloned().unwrap_or_default())
}

/// The hint is only our word, and a careful host, like ours, does not take it.
fn reader<Arguments: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    tool::<Arguments>(name, description).with_annotations(ToolAnnotations::new().read_only(true))
}

// A call of either list needs no arguments, and is not refused for one that is unknown.
#[derive(Deserialize, JsonSchema)]
struct List {
    /// The cursor from the page before; the beginning if not given
    #[serde(alias = "cursor")]
    after: Option<String>,
    /// The most conversations to return
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Open {
    /// The cursor from the page before; the beginning if not given
    #[serde(alias = "cursor")]
    after: Option<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Say {
    /// A name of your choice
    conversation: String,
    /// What you want done
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Get {
    conversation: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    conversation: String,
    /// The cursor from the page before; the beginning if not given
    after: Option<Id>,
    /// The most messages to return
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fetch {
    conversation: String,
    /// The id of a message whose results have attachments
    message: Id,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Poll {
    /// The last cursor that you were given; the beginning if not given
    after: Option<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wait {
    /// The last cursor that you were given; the beginning if not given
    after: Option<Id>,
    /// How long to wait; 30 if not given
    timeout_secs: Option<f64>,
    /// Keep waiting until a turn ends or needs a permission. This saves calls
    until_pause: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Respond {
    /// The id of the permission_requested event
    request: Id,
    decision: Decision,
}
