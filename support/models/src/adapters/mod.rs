//! One file for each wire format. They have the same functions in the same order, so that they
//! can be read side by side: the logic is the same, and only the packaging differs.
//!
//! An adapter only translates. It is handed a history that `outgoing.rs` has already tidied, and
//! knows nothing of HTTP, retries or keys.

pub(crate) mod anthropic;
pub(crate) mod gemini;
pub(crate) mod openai;
pub(crate) mod openai_responses;

use serde_json::Value;

use crate::{Output, Request, ToolCall};

/// Every format that `--model` knows. A new one costs its file and a line here.
#[rustfmt::skip]
pub(crate) const ADAPTERS: &[&Adapter] = &[
    &anthropic::ADAPTER,
    &openai::ADAPTER,
    &gemini::ADAPTER,
    &openai_responses::ADAPTER,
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
}

/// Why the model stopped writing. Whether it wants tools is read from its calls, never from
/// this: several servers report an ordinary stop either way.
pub(crate) enum Stop {
    Finished,
    OutOfTokens,
    OutOfContext,
    /// The model or a filter declined, for this reason.
    Refused(String),
    /// The vendor gave up on the reply, for this reason.
    Broken(String),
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
