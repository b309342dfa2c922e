//! Asking for less, when a vendor refuses a request.
//!
//! No API says whether a model can see, how long a reply it can write, or which fields a gateway
//! knows. If we never tried with less, one image in the history would end the conversation for good.

use std::collections::HashSet;

use serde_json::Value;

use crate::descriptions;
use crate::oddities::{ABOUT_THINKING, DEMANDS_THINKING, Trouble};
use crate::reasoning::Reasoning;
use crate::rejection::Rejection;
use crate::seal::Fingerprint;

/// A smaller limit on the reply would be of no use.
const MIN_MAX_TOKENS: u64 = 1000;

/// What one model may refuse and another take. It serves for what a request holds, and for what
/// the next must do without.
#[derive(Clone, Default)]
pub(crate) struct Concessions {
    pub(crate) images: HashSet<Fingerprint>,
    /// Replies with thinking, by their seals.
    pub(crate) thinking: HashSet<String>,
    /// Whether a reply that has no thinking is given some.
    pub(crate) reasoning: Reasoning,
    /// Fields of the body that a request works without.
    pub(crate) fields: Vec<&'static str>,
    /// The most characters in a tool's description.
    pub(crate) description: Option<usize>,
    /// The limit on the reply that this model takes.
    pub(crate) max_tokens: Option<u64>,
    /// A lower one still, for what is left of the context beside this request.
    pub(crate) room: Option<u64>,
}

impl Concessions {
    /// Gives up the thing in `sent` that the vendor may have objected to, and says what that was.
    pub(crate) fn concede(&mut self, sent: Self, rejection: &Rejection) -> Option<String> {
        if DEMANDS_THINKING.iter().all(|words| rejection.mentions(words))
            && matches!(rejection.status, 400 | 422)
            && self.reasoning != Reasoning::Demanded
        {
            self.reasoning = Reasoning::Demanded;
            return Some("the model wants thinking in every reply, so a note stands in".into());
        }
        if let Some(limit) = sent.description.and_then(|it| descriptions::limit(it, rejection)) {
            self.description = Some(limit);
            return Some(format!(
                "the server takes {limit} characters in a tool's description, so the rest goes \
                 with the tool's arguments"
            ));
        }
        if let Some(field) = sent.fields.iter().find(|field| rejection.objects_to(field)) {
            self.fields.push(field);
            return Some(format!("the server refused the field {field}, so that is left out"));
        }
        if let Some(asked) = sent.max_tokens
            && let Some(less) = fewer_tokens(asked, rejection)
        {
            let is_for_now = rejection.trouble() == Trouble::TooLong;
            *(if is_for_now { &mut self.room } else { &mut self.max_tokens }) = Some(less);
            return Some(format!("the model refused a max_tokens of {asked}, so it gets {less}"));
        }
        let was_filled =
            sent.reasoning == Reasoning::Offered && self.reasoning < Reasoning::Refused;
        let reason = if (was_filled || !sent.thinking.is_empty()) && may_blame_thinking(rejection) {
            self.reasoning = self.reasoning.max(Reasoning::Refused);
            self.thinking.extend(sent.thinking);
            "the model refused its earlier thinking, so that is left out"
        } else if !sent.images.is_empty() && may_blame_images(rejection) {
            self.images.extend(sent.images);
            "the model refused a request with images, so they are left out"
        } else {
            return None;
        };
        // An error that quotes the request names every field, so those may have gone in vain.
        (self.fields, self.max_tokens, self.room) = (Vec::new(), None, None);
        Some(reason.into())
    }

    /// Makes the concessions that apply to the top of a body.
    pub(crate) fn apply(&self, body: &mut Value) {
        let Value::Object(body) = body else { return };
        body.retain(|field, _| !self.fields.contains(&field.as_str()));
        if let Some((tools, limit)) = body.get_mut("tools").zip(self.description) {
            descriptions::fit(tools, limit);
        }
        if let Some(limit) = self.room.into_iter().chain(self.max_tokens).min() {
            body.insert("max_tokens".into(), limit.into());
        }
    }
}

/// Servers word this in many ways, but the numbers tell: `32000 > 8192`, `must be in [1, 8192]`.
fn fewer_tokens(asked: u64, rejection: &Rejection) -> Option<u64> {
    let names_it = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"];
    let is_about_it = names_it.iter().any(|name| rejection.objects_to(name))
        || rejection.objects_to(&asked.to_string());
    let largest_below = |top| rejection.numbers().filter(|&n| n < top && n != asked).max();
    let less = if rejection.trouble() == Trouble::TooLong {
        // The request and the longest reply must fit together: `178959 + 32000 > 200000`.
        let size = rejection.context_size()?;
        (size - largest_below(size)?).min(asked / 2)
    } else {
        largest_below(asked).filter(|&stated| stated >= MIN_MAX_TOKENS).unwrap_or(asked / 2)
    };
    (is_about_it && less >= MIN_MAX_TOKENS).then_some(less)
}

fn may_blame_thinking(rejection: &Rejection) -> bool {
    matches!(rejection.status, 400 | 404 | 422) && rejection.mentions(ABOUT_THINKING)
}

/// Servers word this in too many ways to list, so any complaint about the body counts.
fn may_blame_images(rejection: &Rejection) -> bool {
    match rejection.status {
        400 | 413 | 415 | 422 => rejection.trouble() != Trouble::Key,
        404 | 500 => rejection.mentions(&["image", "vision", "multimodal"]),
        _ => false,
    }
}
