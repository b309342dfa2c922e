//! What a scripted model will say, turn by turn.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Vendor;

/// The turns of a scripted model.
///
/// In what it says, and in the strings of its arguments, `{{1}}` stands for the text of the first
/// tool result in the request, `{{2}}` for the second, and `{{last}}` for the last. `{{1.status}}`
/// is `ok` or `error`. They are read from the body that the vendor was sent, so a script can give
/// the right answer only if the result really got there.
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
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Turn {
    pub(super) say: String,
    pub(super) calls: Vec<Call>,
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
        match self.turns.last_mut() {
            Some(turn) => turn.calls.push(Call { name: name.into(), arguments }),
            None => return self.call(name, arguments),
        }
        self
    }

    /// Adds a turn that says `text`.
    pub fn say(mut self, text: impl Into<String>) -> Self {
        self.turns.push(Turn { say: text.into(), calls: Vec::new() });
        self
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
}
