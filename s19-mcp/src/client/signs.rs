//! The two signs that a tool list has changed. `freshness.rs` acts on them.

use std::{sync::Mutex, time::Instant};

pub(super) struct Signs {
    pub(super) notice: wire::Changed,
    pub(super) expiry: Mutex<Option<Instant>>,
}
