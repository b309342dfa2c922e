//! Words that no program can know beforehand.

pub(crate) fn fresh(start: &str) -> String {
    start.chars().chain(std::iter::repeat_with(fastrand::lowercase).take(6)).collect()
}
