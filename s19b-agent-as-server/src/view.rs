//! What a caller is shown. The journal's format is ours to change; these shapes are a promise.

use anyhow::{Context, Result, ensure};
use models::{Content, Message, Prompt, Status, ToolCall, ToolResult};
use rmcp::model::ContentBlock;
use serde::Serialize;
use serde_json::{Value, json};

use crate::store::{Conversations, Decision, Ending, Entry, Event, Id, Request, State};

/// The caller's host caps what a tool returns, as ours does. A page stays well under such a cap,
/// unless one item alone is larger: an item is never cut.
pub(crate) const PAGE_BYTES: usize = 20_000;

#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) conversation: String,
    state: State,
    messages: usize,
    last_turn: Option<Ending>,
}

#[derive(Serialize)]
pub(crate) struct Item {
    pub(crate) id: Id,
    conversation: String,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Kind {
    User {
        text: String,
    },
    Assistant {
        text: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        calls: Vec<ToolCall>,
    },
    Results {
        results: Vec<ShownResult>,
    },
    PermissionRequested(Request),
    PermissionAnswered {
        request: Id,
        decision: Decision,
    },
    TurnEnded(Ending),
    ConversationDeleted,
}

#[derive(Serialize)]
struct ShownResult {
    call_id: String,
    status: Status,
    text: String,
    /// The type of each thing that `attachments_fetch` would bring.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<String>,
}

/// Some items in order. Asking again after `cursor` gives the next ones: none twice, none missed.
pub(crate) struct Page {
    pub(crate) items: Vec<Item>,
    cursor: Id,
    pub(crate) more: bool,
}

impl Page {
    pub(crate) fn named(self, items: &str) -> Value {
        json!({items: self.items, "cursor": self.cursor, "more": self.more})
    }

    /// Whether a turn has got as far as it can without the caller.
    pub(crate) fn has_pause(&self) -> bool {
        let pause =
            |item: &Item| matches!(item.kind, Kind::PermissionRequested(_) | Kind::TurnEnded(_));
        self.items.iter().any(pause)
    }
}

impl Conversations {
    pub(crate) fn summary(&self, name: &str) -> Result<Summary> {
        let conversation = self.get(name)?;
        let (messages, last_turn) = (conversation.messages.len(), conversation.last_ending.clone());
        Ok(Summary { conversation: name.into(), state: self.state(name), messages, last_turn })
    }

    pub(crate) fn summaries(&self) -> Result<Vec<Summary>> {
        self.names().map(|name| self.summary(name)).collect()
    }

    pub(crate) fn events(&self, after: Id) -> Result<Page> {
        let last = self.journal.last();
        ensure!(after <= last, "the last event is {last}, so {after} is no cursor of this journal");
        self.page(after, after + 1..=last, usize::MAX)
    }

    pub(crate) fn messages(&self, name: &str, after: Id, limit: usize) -> Result<Page> {
        let ids = &self.get(name)?.messages;
        self.page(after, ids[ids.partition_point(|&id| id <= after)..].iter().copied(), limit)
    }

    pub(crate) fn open_requests(&self) -> Result<Vec<Item>> {
        self.unanswered().filter_map(|(_, id)| self.item(id).transpose()).collect()
    }

    pub(crate) fn attachments(&self, name: &str, message: Id) -> Result<Vec<ContentBlock>> {
        let known = self.get(name)?.messages.binary_search(&message);
        known.ok().with_context(|| format!("{name:?} has no message with the id {message}"))?;
        let results = match self.journal.read(message)? {
            Some(Entry { event: Event::Message(Message::Results(results)), .. }) => results,
            _ => Vec::new(),
        };
        let images = results.iter().flat_map(images);
        let images: Vec<_> = images.map(|(kind, data)| ContentBlock::image(data, kind)).collect();
        ensure!(!images.is_empty(), "message {message} has no attachments");
        Ok(images)
    }

    fn page(&self, after: Id, ids: impl Iterator<Item = Id>, limit: usize) -> Result<Page> {
        let (mut items, mut cursor, mut bytes) = (Vec::new(), after, 0);
        for id in ids {
            let Some(item) = self.item(id)? else { continue };
            bytes += serde_json::to_string(&item)?.len();
            if items.len() == limit || (bytes > PAGE_BYTES && !items.is_empty()) {
                return Ok(Page { items, cursor, more: true });
            }
            items.push(item);
            cursor = id;
        }
        Ok(Page { items, cursor, more: false })
    }

    fn item(&self, id: Id) -> Result<Option<Item>> {
        let Some(Entry { conversation, event, .. }) = self.journal.read(id)? else {
            return Ok(None);
        };
        let kind = match event {
            Event::Message(Message::User(marked)) => {
                Kind::User { text: Prompt::from_marked(&marked).to_string() }
            }
            Event::Message(Message::Assistant(reply)) => {
                Kind::Assistant { text: reply.text, calls: reply.calls }
            }
            Event::Message(Message::Results(results)) => {
                Kind::Results { results: results.iter().map(shown).collect() }
            }
            Event::Asked(request) => Kind::PermissionRequested(request),
            Event::Answered { request, decision } => Kind::PermissionAnswered { request, decision },
            Event::Ended(ending) => Kind::TurnEnded(ending),
            Event::Deleted => Kind::ConversationDeleted,
        };
        Ok(Some(Item { id, conversation, kind }))
    }
}

fn shown(result: &ToolResult) -> ShownResult {
    ShownResult {
        call_id: result.call_id.clone(),
        status: result.output.status,
        text: result.output.text(),
        attachments: images(result).map(|(kind, _)| kind.into()).collect(),
    }
}

/// Each image's type and data.
fn images(result: &ToolResult) -> impl Iterator<Item = (&str, &str)> {
    result.output.content.iter().filter_map(|piece| match piece {
        Content::Image { mime_type, data } => Some((mime_type.as_str(), data.as_str())),
        Content::Text { .. } => None,
    })
}
