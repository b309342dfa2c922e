//! The ways in which a turn can fail, and what to tell the user about each.

use std::time::Duration;

use crate::adapters::{Adapter, Stop};
use crate::rejection::Rejection;
use crate::retry;

/// How much of a server's words go into an error.
const MAX_QUOTE_CHARS: usize = 500;

pub(crate) const SHORTEN: &str = "Start a new conversation, use fewer tools, or choose a model \
    with a larger context (for a local model, raise its context length).";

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
    pub(crate) fn quote(&self, words: &str) -> String {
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
                "the connection to {url} broke before any answer ({}). \
                 Check the server and {variable}.",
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
            Self::Rejected(rejection) => rejection.explain(place),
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
            Self::CutOff => {
                "the reply was cut off before its end, so none of its calls were run. Ask again."
                    .into()
            }
            Self::OutOfTokens => {
                "the reply was cut off at the model's output token limit, so none of its \
                                  calls were run. Ask for less at a time (for a local model, \
                                  raise its context length)."
                    .into()
            }
            Self::OutOfContext => format!(
                "the model's context filled up during its reply, so none of its calls were run. \
                 {SHORTEN}"
            ),
            Self::Refused(why) => format!(
                "the model refused to answer ({}). \
                 Reword the request, or start a new conversation.",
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
