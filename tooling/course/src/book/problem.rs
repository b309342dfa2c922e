//! Something wrong on a line of a page.

pub(super) struct Problem {
    pub(super) line: usize,
    pub(super) text: String,
}
