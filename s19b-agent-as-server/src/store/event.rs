//! Everything that can happen in a conversation. This is what the journal holds.

use models::Message;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An event's line in the journal, counted from 1. It is also the cursor that a caller keeps.
pub(crate) type Id = usize;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The history grew. A message from the user begins a turn.
    Message(Message),
    /// A call is waiting at the gate.
    Asked(Request),
    /// Someone answered the request with this id.
    Answered { request: Id, decision: Decision },
    /// The turn is over, and the conversation can take another.
    Ended(Ending),
    /// The conversation's lines have been erased, and its name is free.
    Deleted,
}

/// The gate's question, with all that is needed to answer it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
    pub(crate) reason: String,
    pub(crate) details: String,
}

/// There is no "always": a caller answers for one call, and cannot change the user's rules.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline, description = "allow runs this one call; deny refuses it")]
pub(crate) enum Decision {
    Allow,
    Deny,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(crate) enum Ending {
    /// The last message is the model's answer.
    Done,
    Failed {
        error: String,
    },
    /// The server was stopped, or killed.
    Interrupted,
}

impl Ending {
    /// That of a turn which ended in this error, or in none.
    pub(crate) fn of(error: Option<&anyhow::Error>) -> Self {
        match error {
            None => Self::Done,
            Some(error) if error.is::<terminal::Interrupted>() => Self::Interrupted,
            Some(error) => Self::Failed { error: terminal::mask(&format!("{error:#}")) },
        }
    }
}
