//! One file for each wire format. They have the same functions in the same order, so that they
//! can be read side by side: the logic is the same, and only the packaging differs.
//!
//! An adapter only translates. It is handed a history that `outgoing.rs` has already tidied, and
//! knows nothing of HTTP, retries or keys.

pub(crate) mod anthropic;
mod fragments;
pub(crate) mod gemini;
pub(crate) mod openai;
pub(crate) mod openai_responses;

use serde_json::Value;

use crate::json::as_text;
use crate::oddities::{self, Ending, NO_ENDING_YET};
use crate::{Output, Request, ToolCall, Usage};

/// Every format that `--model` knows. A new one costs its file, a line here, and its key below.
#[rustfmt::skip]
pub(crate) const ADAPTERS: &[&Adapter] = &[
    &anthropic::ADAPTER,
    &openai::ADAPTER,
    &gemini::ADAPTER,
    &openai_responses::ADAPTER,
];

/// Every variable that may hold a model's key. No tool or server should inherit them.
pub const KEY_VARIABLES: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "OPENAI_API_KEY",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
];

/// All that differs from one vendor to the next.
pub(crate) struct Adapter {
    /// As in `--model`.
    pub(crate) name: &'static str,
    /// For the list of choices.
    pub(crate) about: &'static str,
    pub(crate) default_model: &'static str,
    pub(crate) base_url: &'static str,
    pub(crate) base_url_variable: &'static str,
    /// What follows the base URL. `{model}` is filled in.
    pub(crate) path: &'static str,
    /// The first of these that is set is used.
    pub(crate) keys: &'static [Key],
    pub(crate) headers: &'static [(&'static str, &'static str)],
    pub(crate) max_tools: usize,
    pub(crate) image_types: &'static [&'static str],
    /// Whether thinking is refused once anything that came before it has changed.
    pub(crate) binds_thinking: bool,
    /// Fields of the body to do without, for a server that refuses them.
    pub(crate) optional_fields: &'static [&'static str],
    /// A JSON pointer to the list in a turn that holds its calls, and which items there are calls.
    pub(crate) calls_at: &'static str,
    pub(crate) is_call: fn(item: &Value) -> bool,
    /// Writes the request body.
    pub(crate) encode: fn(model: &str, Request<'_>) -> Value,
    /// Reads a whole reply body.
    pub(crate) decode: fn(body: &Value) -> Decoded,
    /// Adds one streamed event to `body`, which ends up as if it had been sent whole.
    pub(crate) absorb: for<'e> fn(body: &mut Value, event: &'e Value) -> Absorbed<'e>,
}

impl Adapter {
    pub(crate) fn key_variables(&self) -> String {
        self.keys.iter().map(|key| key.variable).collect::<Vec<_>>().join(" or ")
    }
}

/// The variable that holds a key, and the header that carries it.
pub(crate) struct Key {
    pub(crate) variable: &'static str,
    pub(crate) header: &'static str,
    pub(crate) prefix: &'static str,
}

impl Key {
    const fn bearer(variable: &'static str) -> Self {
        Self { variable, header: "authorization", prefix: "Bearer " }
    }
}

/// A reply, before we have decided whether it can be used.
pub(crate) struct Decoded {
    pub(crate) text: String,
    pub(crate) calls: Vec<ToolCall>,
    /// The turn in the vendor's format, to be sent back later. Null if the body held none.
    pub(crate) turn: Value,
    pub(crate) stop: Stop,
    pub(crate) usage: Option<Usage>,
}

/// Why the model stopped writing, and the vendor's words for it.
pub(crate) struct Stop {
    pub(crate) ending: Ending,
    pub(crate) words: String,
}

impl Stop {
    /// A body that came whole needs no reason to be whole. A stream does: see `note_reason`.
    fn of(reason: &Value) -> Self {
        let words = as_text(reason).into_owned();
        let unknown = if words.is_empty() { Ending::Finished } else { Ending::Broken };
        Self { ending: oddities::ending(&words).unwrap_or(unknown), words }
    }

    fn refused(why: &str) -> Self {
        Self { ending: Ending::Refused, words: why.into() }
    }

    fn is_normal(&self) -> bool {
        matches!(self.ending, Ending::Finished | Ending::Called)
    }
}

/// Keeps the reason that an event gives for stopping, and says whether it gave one. Gateways close
/// with a plain "stop" of their own, which must not erase a worse reason before it.
fn note_reason(noted: &mut Value, reason: &Value) -> bool {
    let is_given = !NO_ENDING_YET.contains(&as_text(reason).to_lowercase().as_str());
    if is_given && Stop::of(noted).is_normal() {
        *noted = reason.clone();
    }
    is_given
}

/// What one event brought.
#[derive(Default)]
pub(crate) struct Absorbed<'e> {
    /// Text to show now.
    pub(crate) text: Vec<&'e str>,
    /// The vendor has said why the model stopped. A stream that ends before this was cut off.
    pub(crate) complete: bool,
}

/// OpenAI's formats have no error flag, so the text has to say it.
fn text_with_error_mark(output: &Output) -> String {
    if output.is_error() { format!("Tool error: {}", output.text()) } else { output.text() }
}
