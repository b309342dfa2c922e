//! How large a request is, before a vendor has counted it. Every figure here is an estimate.

use crate::{Content, Message, Output, Prompt, Request, ToolSpec};

/// A vendor scales a picture down, so its cost does not follow its bytes. This is a large one's.
const IMAGE: u64 = 1600;
/// What a format puts round each message, call, result and tool.
const WRAPPING: u64 = 10;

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

impl Message {
    /// An estimate of its tokens, without a reply's thinking.
    pub fn tokens(&self) -> u64 {
        let inside = match self {
            Self::User(marked) => estimate_tokens(&Prompt::from_marked(marked).to_string()),
            Self::Assistant(reply) => {
                let calls =
                    reply.calls.iter().map(|call| format!("{}{}", call.name, call.arguments));
                let calls = calls.map(|call| WRAPPING + estimate_tokens(&call));
                estimate_tokens(&reply.text) + calls.sum::<u64>()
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
