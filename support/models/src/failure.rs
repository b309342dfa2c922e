//! The ways in which a turn can fail, and what to tell the user about each.

use std::time::Duration;

use serde_json::Value;

use crate::adapters::{Adapter, Stop};
use crate::json::string;
use crate::retry;

/// How much of a server's words go into an error.
const MAX_QUOTE_CHARS: usize = 500;

const SHORTEN: &str = "Start a new conversation, use fewer tools, or choose a model with a larger \
                       context (for a local model, raise its context length).";

pub(crate) enum Failure {
    TooManyTools {
        count: usize,
        limit: usize,
    },
    /// No connection could be made, for this reason.
    Unreachable(String),
    /// The connection broke before any answer, for this reason.
    Dropped(String),
    Silent(Duration),
    /// The server points to this other place.
    Redirected(String),
    Rejected(Rejection),
    /// The last of this many tries.
    Repeated(Box<Failure>, u32),
    /// The vendor asks for a longer wait than we are willing to make.
    Postponed(Box<Failure>, Duration),
    TooLarge(usize),
    /// A reply that is not in the adapter's format.
    Unreadable(String),
    CutOff,
    OutOfTokens,
    OutOfContext,
    Refused(String),
    Broken(String),
    /// Words that need no advice added.
    Brief(String),
}

/// An error in the vendor's own words.
pub(crate) struct Rejection {
    /// The HTTP status, or the nearest one for an error that came inside a reply.
    pub(crate) status: u16,
    pub(crate) message: String,
    /// The message and the error's codes in lower case, to search in.
    words: String,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) should_retry: Option<bool>,
}

impl Rejection {
    pub(crate) fn new(status: u16, body: &str) -> Self {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let parsed = parsed.get(0).unwrap_or(&parsed);
        let error = parsed.get("error").unwrap_or(parsed);
        let message =
            [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
        let message = message.unwrap_or(body).to_owned();
        let codes =
            ["type", "code", "status", "param"].map(|field| string(&error[field])).join(" ");
        let words = format!("{message} {codes}").to_lowercase();
        Self { status, message, words, retry_after: retry::in_body(error), should_retry: None }
    }

    /// The error in a body or an event that came under status 200, if it holds one.
    pub(crate) fn within(body: &Value) -> Option<Self> {
        let error = &body["error"];
        if !(error.is_object() || !string(error).is_empty() || body["type"] == "error") {
            return None;
        }
        let mut rejection = Self::new(400, &body.to_string());
        if let Some(status) = error["code"].as_u64().filter(|code| (400..600).contains(code)) {
            rejection.status = status as u16;
        } else if rejection.mentions(&["rate_limit"]) {
            rejection.status = 429;
        } else if rejection.mentions(&["overloaded", "server_error", "api_error"]) {
            rejection.status = 500;
        }
        Some(rejection)
    }

    fn mentions(&self, any: &[&str]) -> bool {
        any.iter().any(|word| self.words.contains(word))
    }

    fn is_about_key(&self) -> bool {
        self.status == 401
            || self.mentions(&["api key not valid", "api key expired", "authentication_error"])
    }

    pub(crate) fn is_about_length(&self) -> bool {
        self.status == 413
            || self.status != 429
                && self.mentions(&[
                    "prompt is too long",
                    "context length",
                    "context_length",
                    "context size",
                    "context_size",
                    "context window",
                    "context limit",
                    "input token count",
                ])
    }

    pub(crate) fn is_about_credit(&self) -> bool {
        self.status == 402 || self.mentions(&["insufficient_quota", "credit balance"])
    }
}

/// Where the request went, for the advice to name.
pub(crate) struct Place<'a> {
    pub(crate) adapter: &'a Adapter,
    /// Without its password or query.
    pub(crate) url: &'a str,
    /// The variable that the key came from.
    pub(crate) key_variable: Option<&'a str>,
    /// Never to be shown, even if the server repeats them.
    pub(crate) secrets: &'a [String],
}

impl Place<'_> {
    /// A server's words as one short line, with no secret and no escape code.
    fn quote(&self, words: &str) -> String {
        let words = self.secrets.iter().fold(words.to_owned(), |all, s| all.replace(s, "[hidden]"));
        let pieces = words.split(|c: char| c.is_whitespace() || c.is_control());
        let line = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(MAX_QUOTE_CHARS) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line,
        }
    }
}

impl Failure {
    pub(crate) fn from_stop(stop: Stop) -> Option<Self> {
        match stop {
            Stop::Finished => None,
            Stop::OutOfTokens => Some(Self::OutOfTokens),
            Stop::OutOfContext => Some(Self::OutOfContext),
            Stop::Refused(why) => Some(Self::Refused(why)),
            Stop::Broken(why) => Some(Self::Broken(why)),
        }
    }

    /// Servers word this in too many ways to list, so any complaint about the body counts.
    pub(crate) fn may_blame_images(&self) -> bool {
        let Self::Rejected(rejection) = self else { return false };
        let is_about_body =
            matches!(rejection.status, 400 | 413 | 415 | 422) && !rejection.is_about_key();
        is_about_body
            || rejection.status != 429 && rejection.mentions(&["image", "vision", "multimodal"])
    }

    pub(crate) fn may_blame_thinking(&self) -> bool {
        let Self::Rejected(rejection) = self else { return false };
        matches!(rejection.status, 400 | 404 | 422)
            && rejection.mentions(&[
                "thinking",
                "signature",
                "encrypted",
                "reasoning_content",
                "'reasoning'",
                "'rs_",
            ])
    }

    /// What happened, for a failure that will be tried again.
    pub(crate) fn summary(&self) -> String {
        match self {
            Self::Rejected(Rejection { status, message, .. }) => {
                format!("status {status}: {message}")
            }
            _ => "the connection broke".into(),
        }
    }

    pub(crate) fn explain(&self, place: &Place<'_>) -> String {
        let (url, variable) = (place.url, place.adapter.base_url_variable);
        match self {
            Self::TooManyTools { count, limit } => format!(
                "{count} tools are on offer, and this format's limit is {limit}. \
                 Switch some servers off, or choose another model."
            ),
            Self::Unreachable(why) => format!(
                "could not connect to {url} ({}). If the model is local, start its server. \
                 Otherwise check your network, your proxy and {variable}.",
                place.quote(why)
            ),
            Self::Dropped(why) => format!(
                "the connection to {url} broke before any answer ({}). Check the server and {variable}.",
                place.quote(why)
            ),
            Self::Silent(limit) => format!(
                "{url} sent nothing for {} s, which is the limit. Try again, or give a slow model \
                 more seconds in AGENT_MODEL_TIMEOUT.",
                limit.as_secs_f64()
            ),
            Self::Redirected(target) => format!(
                "{url} redirects to {}, and the request was not sent there. \
                 If you trust that address, put its base in {variable}.",
                place.quote(target)
            ),
            Self::Rejected(rejection) => explain_rejection(rejection, place),
            Self::Repeated(last, tries) => format!("after {tries} tries, {}", last.explain(place)),
            Self::Postponed(failure, wait) => format!(
                "the vendor asks for a wait of {} s, and the limit is {} s: {}",
                wait.as_secs(),
                retry::MAX_WAIT.as_secs(),
                failure.explain(place)
            ),
            Self::TooLarge(limit) => format!(
                "the reply passed the limit of {} MiB, so none of it was used. \
                 The model may be stuck repeating itself: ask again.",
                limit >> 20
            ),
            Self::Unreadable(sample) => format!(
                "the reply from {url} is not in this format. Check {variable}, and that --model \
                 names the format that the server speaks. It began: {}",
                place.quote(sample)
            ),
            Self::CutOff => "the reply was cut off before its end, so none of its calls were run. Ask again.".into(),
            Self::OutOfTokens => "the reply was cut off at the model's output token limit, so none of its \
                                  calls were run. Ask for less at a time (for a local model, raise its context length)."
                .into(),
            Self::OutOfContext => format!(
                "the model's context filled up during its reply, so none of its calls were run. {SHORTEN}"
            ),
            Self::Refused(why) => format!(
                "the model refused to answer ({}). Reword the request, or start a new conversation.",
                if why.is_empty() { "no reason given".into() } else { place.quote(why) }
            ),
            Self::Broken(why) => format!(
                "the vendor gave up on the reply ({}), so none of its calls were run. Ask again.",
                place.quote(why)
            ),
            Self::Brief(words) => place.quote(words),
        }
    }
}

fn explain_rejection(rejection: &Rejection, place: &Place<'_>) -> String {
    let (url, variable, status) = (place.url, place.adapter.base_url_variable, rejection.status);
    // The vendor's words are left out here, because they tend to repeat part of the key.
    if rejection.is_about_key() {
        return match place.key_variable {
            Some(key) => format!(
                "{url} did not accept the key in {key} (status {status}). Set it to a valid key."
            ),
            None => format!(
                "{url} wants a key (status {status}). Set {}.",
                place.adapter.key_variables()
            ),
        };
    }
    let (what, advice) = match status {
        _ if rejection.is_about_length() => {
            ("the conversation is too long for the model's context", SHORTEN.into())
        }
        _ if rejection.is_about_credit() => {
            ("the account is out of credit", "Add some, or choose another model.".into())
        }
        400 if rejection.mentions(&["/v1/responses", "v1/responses"]) => {
            ("this model needs OpenAI's newer format", "Use --model openai-responses:ID.".into())
        }
        400 if rejection.mentions(&["does not support tools", "--jinja"]) => {
            ("this model cannot use tools", "Choose one that can.".into())
        }
        403 => (
            "access was denied",
            format!("Check that the key in {} may use this model.", place.adapter.key_variables()),
        ),
        404 | 405 => (
            "there is no such model or address",
            format!(
                "Check the ID in --model (a local model must be pulled first), and that {variable} leads to {url} on purpose."
            ),
        ),
        429 => (
            "the vendor is limiting requests",
            "Wait a little and ask again, or check your plan's limits.".into(),
        ),
        408 | 409 | 500.. => ("the server failed", "Ask again later.".into()),
        _ => ("the request was refused", "Run again with --wire to see what was sent.".into()),
    };
    match place.quote(&rejection.message).as_str() {
        "" => format!("{what} (status {status}). {advice}"),
        words => format!("{what} (status {status}: {words}). {advice}"),
    }
}
