//! `cargo course` at work on a tiny course. `cargo course verify` covers the real one.

mod book;
mod choosing;
mod grading;
mod judging;
mod learning;
mod tiny;
mod verifying;
