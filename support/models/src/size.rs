//! How large a request is, before a vendor has counted it. Every figure here is an estimate.

use serde_json::Value;

use crate::json::list;
use crate::oddities::THINKING_KEYS;
use crate::{Content, Message, Output, Prompt, Reply, Request, ToolSpec};

/// A vendor scales a picture down, so its cost does not follow its bytes. This is a large one's.
const IMAGE: u64 = 1600;
/// What a format puts round each message, call, result and tool.
const WRAPPING: u64 = 10;
/// Less than this, beside a turn's words and calls, is only its ids and labels.
const LEAST_THINKING: u64 = 100;

/// An estimate of the tokens in `text`: one for every four bytes.
pub fn estimate_tokens(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}

impl Output {
    /// An estimate of its tokens.
    pub fn tokens(&self) -> u64 {
        let pieces = self.content.iter().map(|piece| match piece {
            Content::Text { text } => estimate_tokens(text),
            Content::Image { .. } => IMAGE,
        });
        WRAPPING + pieces.sum::<u64>()
    }
}

impl Reply {
    /// An estimate of the thinking that goes back to the vendor with it.
    pub fn thinking_tokens(&self) -> u64 {
        self.tokens_beside(self.plain_tokens())
    }

    fn plain_tokens(&self) -> u64 {
        let calls = self.calls.iter().map(|call| format!("{}{}", call.name, call.arguments));
        let calls = calls.map(|call| WRAPPING + estimate_tokens(&call));
        estimate_tokens(&self.text) + calls.sum::<u64>()
    }

    /// Thinking often travels encrypted, and then only its bill tells its size. But a vendor also
    /// bills for thinking that it keeps to itself, which takes no room later.
    fn tokens_beside(&self, plain: u64) -> u64 {
        let Some(turn) = self.original_turn() else { return 0 };
        let sent = (text_bytes(turn) as u64 / 4).saturating_sub(plain);
        let billed = self.usage.map_or(0, |usage| usage.output.min(u32::MAX.into()));
        let billed = billed.saturating_sub(plain);
        let has_key = |part: &Value| THINKING_KEYS.iter().any(|key| part[key].is_string());
        let is_marked = || has_key(turn) || list(turn).iter().any(has_key);
        match (sent >= LEAST_THINKING, billed >= LEAST_THINKING) {
            (is_long, true) if is_long || is_marked() => billed,
            (true, _) => sent,
            (false, _) => 0,
        }
    }
}

fn text_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(text_bytes).sum(),
        Value::Object(fields) => fields.values().map(text_bytes).sum(),
        _ => 0,
    }
}

impl Message {
    /// An estimate of its tokens, with any thinking that goes back to the vendor.
    pub fn tokens(&self) -> u64 {
        let inside = match self {
            Self::User(marked) => estimate_tokens(&Prompt::from_marked(marked).to_string()),
            Self::Assistant(reply) => {
                let plain = reply.plain_tokens();
                plain + reply.tokens_beside(plain)
            }
            Self::Results(results) => results.iter().map(|result| result.output.tokens()).sum(),
        };
        WRAPPING + inside
    }
}

impl ToolSpec {
    /// An estimate of its tokens.
    pub fn tokens(&self) -> u64 {
        let Self { name, description, input_schema } = self;
        WRAPPING + estimate_tokens(&format!("{name}{description}{input_schema}"))
    }
}

impl Request<'_> {
    /// An estimate of the tokens in its `tools`, `system`, `prompts`, `replies` and `results`.
    pub fn parts(&self) -> [(&'static str, u64); 5] {
        let (mut prompts, mut replies, mut results) = (0, 0, 0);
        for message in self.messages {
            match message {
                Message::User(_) => prompts += message.tokens(),
                Message::Assistant(_) => replies += message.tokens(),
                Message::Results(_) => results += message.tokens(),
            }
        }
        [
            ("tools", self.tools.iter().map(ToolSpec::tokens).sum()),
            ("system", estimate_tokens(self.system)),
            ("prompts", prompts),
            ("replies", replies),
            ("results", results),
        ]
    }

    /// An estimate of all its tokens.
    pub fn tokens(&self) -> u64 {
        self.parts().iter().map(|(_, tokens)| tokens).sum()
    }
}
