//! DeepSeek and Kimi refuse a history in which a reply has no thinking. But another model may have
//! written that reply, or the host may have shortened it. A few words then stand in.

use serde_json::{Value, json};

use crate::adapters::{Adapter, anthropic, openai};
use crate::json::list;

const FIELD: &str = "reasoning_content";
/// Some servers take an empty string for none.
const NOT_KEPT: &str = "(not kept)";

/// What a server has shown of its wishes. It only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reasoning {
    #[default]
    Unknown,
    /// It has sent `reasoning_content`, so it knows the field and may want it.
    Offered,
    /// It has objected to thinking that we sent.
    Refused,
    /// It has objected to a reply without.
    Demanded,
}

impl Reasoning {
    /// What `turn`, fresh from the server, shows.
    pub(crate) fn shown_by(turn: &Value) -> Self {
        if turn[FIELD].is_string() { Self::Offered } else { Self::Unknown }
    }

    /// Gives thinking to each reply in `body` that lacks it, if this server wants that. Returns
    /// `Offered` if it did.
    pub(crate) fn fill(self, adapter: &Adapter, body: &mut Value) -> Self {
        let shown = list(&body["messages"]).iter().map(Self::shown_by).fold(self, Self::max);
        let Some(Value::Array(messages)) = body.get_mut("messages") else { return Self::Unknown };
        let mut done = Self::Unknown;
        for reply in messages.iter_mut().filter(|message| message["role"] == "assistant") {
            if adapter.name == openai::ADAPTER.name
                && matches!(shown, Self::Offered | Self::Demanded)
                && reply[FIELD].is_null()
            {
                (reply[FIELD], done) = (NOT_KEPT.into(), Self::Offered);
            }
            // Anthropic itself would refuse this block, and never demands one in these words.
            if adapter.name == anthropic::ADAPTER.name
                && shown == Self::Demanded
                && let Value::Array(blocks) = &mut reply["content"]
                && blocks.iter().all(|block| block["type"] != "thinking")
            {
                blocks.insert(
                    0,
                    json!({ "type": "thinking", "thinking": NOT_KEPT, "signature": "" }),
                );
            }
        }
        done
    }
}
