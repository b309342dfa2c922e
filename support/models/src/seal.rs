//! When a turn may go back in the vendor's own words.
//!
//! Thinking and signatures are for the model that wrote them, and are only good while the reply
//! is unchanged. Anthropic goes further, and refuses thinking once the system prompt, the tools
//! or an earlier message differ from what the model saw. With MCP the tools can change at any
//! time. So each reply is sealed with a fingerprint, and one whose seal no longer fits is sent as
//! plain text and calls.

use std::io::Write;

use serde::Serialize;
use serde_json::Value;

use crate::Reply;
use crate::message::Original;

/// FNV-1a. It notices accidents, not attacks, and unlike the standard hasher it gives the same
/// value in every build, which a saved conversation needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub(crate) fn and(mut self, value: &impl Serialize) -> Self {
        serde_json::to_writer(&mut self, value).expect("our types are all valid JSON");
        self
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Write for Fingerprint {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Reply {
    /// From now on it is sent as plain text and calls. Its author still gets its own call ids.
    pub fn forget_thinking(&mut self) {
        if let Some(original) = &mut self.original {
            (original.seal, original.turn) = (String::new(), Value::Null);
        }
    }
}

/// Who is being asked, and what they have been shown so far.
pub(crate) struct Seal {
    author: String,
    /// `None` for the vendors that do not care what came before.
    context: Option<Fingerprint>,
}

impl Seal {
    pub(crate) fn new(author: String, binds_thinking: bool) -> Self {
        Self { author, context: binds_thinking.then_some(Fingerprint::EMPTY) }
    }

    pub(crate) fn show(&mut self, value: &impl Serialize) {
        self.context = self.context.map(|context| context.and(value));
    }

    pub(crate) fn put_on(&self, reply: &mut Reply, turn: Value) {
        reply.original = Some(Original { author: self.author.clone(), seal: self.of(reply), turn });
    }

    pub(crate) fn is_author_of(&self, reply: &Reply) -> bool {
        reply.original.as_ref().is_some_and(|original| original.author == self.author)
    }

    pub(crate) fn fits(&self, reply: &Reply) -> bool {
        self.is_author_of(reply)
            && reply.original.as_ref().is_some_and(|original| original.seal == self.of(reply))
    }

    fn of(&self, reply: &Reply) -> String {
        self.context.unwrap_or(Fingerprint::EMPTY).and(&reply.text).and(&reply.calls).to_string()
    }
}
