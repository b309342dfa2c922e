//! Rules in a form that can be stored, and read again to the same effect.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::rule::{Rule, Written};

/// The rules that take something away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stops {
    /// For calls that never run.
    pub deny: Vec<Written>,
    /// For calls that always ask.
    pub ask: Vec<Written>,
}

impl Stops {
    /// These two lists, as they were written.
    pub fn of(deny: &[Rule], ask: &[Rule]) -> Self {
        let [deny, ask] = [deny, ask].map(|all| all.iter().map(|it| it.written.clone()).collect());
        Self { deny, ask }
    }
}

impl Rule {
    /// Reads deny or ask rules that a conversation has kept.
    pub fn read_again(stored: &[Written]) -> Result<Vec<Self>> {
        let read = |Written { text, root, source }: &Written| {
            Ok(Self::to_stop(text, root, source)?.found_in("this conversation"))
        };
        stored.iter().map(read).collect()
    }
}
