//! Each way in which one try at a reply can go wrong. `retry.rs` says which are tried again, and
//! `advice.rs` puts the rest into words.

use std::time::Duration;

use crate::oddities::{Ending, Trouble};
use crate::rejection::Rejection;
use crate::{Failure, FailureKind};

pub(crate) enum Fault {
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
    Repeated(Box<Fault>, u32),
    /// The vendor asks for a longer wait than we are willing to make.
    Postponed(Box<Fault>, Duration),
    TooLarge(usize),
    /// A reply that is not in the adapter's format.
    Unreadable(String),
    /// The bytes ended before the vendor said why the model stopped.
    CutOff,
    /// The vendor said why, in these words, and it is not that the model had finished.
    Stopped(Ending, String),
    /// The reply is whole, but holds neither a call nor an answer: only this.
    NoAnswer(&'static str),
    /// What a scripted vendor has against a request or its own script.
    Scripted(String),
}

impl Fault {
    /// What the caller gets.
    pub(crate) fn into_failure(self, message: String) -> Failure {
        let kind = match self {
            Self::Repeated(fault, _) | Self::Postponed(fault, _) => {
                return fault.into_failure(message);
            }
            Self::Rejected(rejection) => {
                let kind = match rejection.trouble() {
                    Trouble::TooLong => FailureKind::TooLong,
                    Trouble::Refused => FailureKind::Refused,
                    Trouble::RateLimit => FailureKind::RateLimit,
                    _ => FailureKind::Other,
                };
                let mut failure = Failure::new(kind, message);
                failure.limit = rejection.context_size();
                failure.wait = rejection.retry_after;
                failure.is_unexplained = rejection.is_unexplained();
                return failure;
            }
            Self::Stopped(Ending::OutOfContext, _) => FailureKind::TooLong,
            Self::Stopped(Ending::Refused, _) => FailureKind::Refused,
            Self::Stopped(..) | Self::CutOff | Self::NoAnswer(_) => FailureKind::CutOff,
            _ => FailureKind::Other,
        };
        Failure::new(kind, message)
    }
}
