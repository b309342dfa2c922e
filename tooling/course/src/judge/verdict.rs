//! What became of an answer.

use serde::Serialize;

use crate::exercise::Exercise;
use crate::screen;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Outcome {
    Passed,
    Failed,
    DoesNotCompile,
    TimedOut,
    NotStarted,
    Missing,
}

impl From<Outcome> for &str {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::DoesNotCompile => "does not compile",
            Outcome::TimedOut => "timed out",
            Outcome::NotStarted => "not started",
            Outcome::Missing => "missing",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    /// Why it did not pass, in one line.
    pub(crate) reason: String,
    /// What the learner can act on: the compiler's errors, a panic, or a diff.
    pub(crate) details: String,
    /// The paragraphs of advice with which `details` ends.
    pub(crate) advice: Vec<String>,
}

impl Verdict {
    pub(super) fn new(outcome: Outcome, reason: &str, details: String) -> Self {
        Self { outcome, reason: screen::one_line(reason), details, advice: Vec::new() }
    }

    pub(super) fn passed() -> Self {
        Self::new(Outcome::Passed, "", String::new())
    }

    pub(super) fn missing(exercise: &Exercise, why: &str) -> Self {
        let details = format!("{why}\n`cargo course reset {}` brings it back.", exercise.name);
        Self::new(Outcome::Missing, why, details)
    }

    /// Adds a paragraph for the learner.
    pub(crate) fn advise(&mut self, advice: &str) {
        let lines = screen::wrap(advice, screen::WIDTH).join("\n");
        self.details = format!("{}\n\n{lines}\n", self.details.trim_end());
        self.advice.push(advice.to_owned());
    }
}
