//! What a scripted model will say, turn by turn.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{FailureKind, Vendor};

/// The turns of a scripted model.
///
/// In what it says, and in the strings of its arguments, `{{1}}` stands for the text of the first
/// tool result in the request, `{{2}}` for the second, and `{{last}}` for the last. `{{1.status}}`
/// is `ok` or `error`. They are read from the body that the vendor was sent, so a script can give
/// the right answer only if the result really got there. Likewise `{{system}}` is the system
/// prompt, and `{{prompt}}` is what the user said last.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    #[serde(default)]
    vendor: Vendor,
    pub(super) turns: Vec<Turn>,
    #[serde(default)]
    pub(super) strict: bool,
    #[serde(default)]
    pub(super) repeat: bool,
    #[serde(default)]
    pub(super) thinking: bool,
    #[serde(default)]
    pub(super) in_order: bool,
    pub(super) window: Option<u64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Turn {
    pub(super) say: String,
    pub(super) calls: Vec<Call>,
    pub(super) fail: Option<FailureKind>,
    pub(super) when: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Call {
    pub(super) name: String,
    #[serde(default = "no_arguments")]
    pub(super) arguments: Value,
}

fn no_arguments() -> Value {
    json!({})
}

impl Script {
    /// A script with no turns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a turn that calls one tool. A string for `arguments` is sent as it is, which is how
    /// to script broken JSON.
    pub fn call(mut self, name: impl Into<String>, arguments: Value) -> Self {
        self.turns.push(Turn::default());
        self.and_call(name, arguments)
    }

    /// Adds a call to the latest turn.
    pub fn and_call(mut self, name: impl Into<String>, arguments: Value) -> Self {
        self.latest().calls.push(Call { name: name.into(), arguments });
        self
    }

    /// Adds a turn that says `text`.
    pub fn say(mut self, text: impl Into<String>) -> Self {
        self.turns.push(Turn { say: text.into(), ..Turn::default() });
        self
    }

    /// Adds a turn that fails, as the vendor would fail it.
    pub fn fail(mut self, kind: FailureKind) -> Self {
        self.turns.push(Turn::default());
        self.and_fail(kind)
    }

    /// Makes the latest turn fail. If it is cut off or refused, its words and calls come first.
    pub fn and_fail(mut self, kind: FailureKind) -> Self {
        self.latest().fail = Some(kind);
        self
    }

    /// Takes the latest turn out of the order. It answers every request that has `text` in its
    /// system prompt or in what the user said last, such as a request for a summary.
    pub fn when(mut self, text: impl Into<String>) -> Self {
        self.latest().when = Some(text.into());
        self
    }

    /// Gives each request the next turn, whatever its history holds. The script then survives a
    /// history that has been shortened, and goes on after a turn that fails, but it can serve only
    /// one conversation.
    pub fn in_order(self) -> Self {
        Self { in_order: true, ..self }
    }

    /// Refuses as too long any request of more than this many tokens, at four bytes to a token.
    pub fn window(self, tokens: u64) -> Self {
        Self { window: Some(tokens), ..self }
    }

    /// Fails a turn whose call the request gave no grounds for: the tool must be declared, with a
    /// description and a schema that names each argument used. Without this a script may call
    /// anything, as a real model may.
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Plays the last turn again and again, instead of running out.
    pub fn repeat(self) -> Self {
        Self { repeat: true, ..self }
    }

    /// Starts each turn with thinking, in the vendor's form for it.
    pub fn thinking(self) -> Self {
        Self { thinking: true, ..self }
    }

    /// The format that a script file asks for. Anthropic's, if it names none.
    pub fn vendor(&self) -> Vendor {
        self.vendor
    }

    fn latest(&mut self) -> &mut Turn {
        if self.turns.is_empty() {
            self.turns.push(Turn::default());
        }
        self.turns.last_mut().expect("there is one by now")
    }
}
