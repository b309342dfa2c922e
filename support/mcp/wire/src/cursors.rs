//! A list comes in pages. Some servers repeat a page, and some never reach the last.

use std::{collections::HashSet, fmt::Display};

const PAGE_LIMIT: usize = 256;
const CURSOR_LIMIT: usize = 64 * 1024;

/// The cursors that one reading of a list has followed.
#[derive(Default)]
pub struct Cursors {
    what: String,
    followed: HashSet<String>,
}

impl Cursors {
    /// `what` names the list in a warning, as in "the tool list of `db`".
    pub fn new(what: impl Display) -> Self {
        Self { what: what.to_string(), followed: HashSet::new() }
    }

    /// The cursor that a page ended with, unless following it would go on for ever.
    pub fn follow(&mut self, next: Option<String>) -> Option<String> {
        let next = next?;
        let why = if self.followed.contains(&next) {
            "where the server repeats a cursor".to_owned()
        } else if self.followed.len() + 1 == PAGE_LIMIT {
            format!("at the limit of {PAGE_LIMIT} pages")
        } else if next.len() > CURSOR_LIMIT {
            format!("at a cursor over the limit of {} KiB", CURSOR_LIMIT >> 10)
        } else {
            self.followed.insert(next.clone());
            return Some(next);
        };
        terminal::warn(format!("{} is cut off {why}", self.what));
        None
    }

    pub(crate) fn is_on_first_page(&self) -> bool {
        self.followed.is_empty()
    }
}
