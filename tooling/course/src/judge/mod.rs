//! Judges an answer: splice it into the solved course, build that, and run the checkpoint.
//!
//! - `alone` does that for one answer, and gives a `verdict`.
//! - `bench` is the folder where this happens, and runs cargo there.
//! - `checkpoint` runs the tests, and compares their snapshots with the course's.
//! - `messages` points the compiler's words, and a panic's, at the learner's own lines.
//! - `futures` puts its errors about async code in plain words.
//! - `class` judges a class's answers with few builds, and `switchboard` the course's own.

mod alone;
mod bench;
mod checkpoint;
mod class;
mod futures;
mod messages;
mod switchboard;
mod verdict;

pub(crate) use alone::judge;
pub(crate) use bench::Bench;
pub(crate) use class::judge_class;
pub(crate) use switchboard::Switchboard;
pub(crate) use verdict::{Outcome, Verdict};
