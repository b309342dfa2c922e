//! What was typed while the agent worked. A question must not take it for an answer, and it must
//! not be lost. So it is moved here before a question is shown, and the next prompt takes it.

use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Ahead {
    lines: VecDeque<String>,
    /// A line that has no Enter yet.
    draft: String,
}

impl Ahead {
    /// Takes keys, as the terminal gives them.
    pub(super) fn add(&mut self, keys: &str) {
        for key in keys.chars() {
            match key {
                '\n' | '\r' => self.lines.push_back(std::mem::take(&mut self.draft)),
                '\x08' | '\x7f' => drop(self.draft.pop()),
                key if key.is_control() && key != '\t' => {}
                key => self.draft.push(key),
            }
        }
    }

    pub(super) fn has_draft(&self) -> bool {
        !self.draft.is_empty()
    }

    pub(super) fn take_line(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.lines.pop_front()).find(|line| !line.trim().is_empty())
    }

    pub(super) fn take_draft(&mut self) -> String {
        std::mem::take(&mut self.draft)
    }
}
