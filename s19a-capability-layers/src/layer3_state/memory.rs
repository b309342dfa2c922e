//! A server's memory lasts as long as one connection: a browser's open page, say. When it has gone
//! the next call may well succeed, on a blank page, so someone has to notice.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use super::lock;

/// Whether a server still is the one that took our earlier requests. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Memory(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    last_used: Option<Weak<dyn Any + Send + Sync>>,
    is_lost: bool,
}

impl Memory {
    /// Notes that a request may have run over `connection`.
    pub(super) fn used(&self, connection: &Arc<impl Any + Send + Sync>) {
        let (mut known, this) = (lock(&self.0), Arc::downgrade(connection) as Weak<_>);
        known.is_lost |= known.last_used.as_ref().is_some_and(|last| !last.ptr_eq(&this));
        known.last_used = Some(this);
    }

    /// Notes a loss within one connection, as when its session has expired.
    pub(super) fn lose(&self) {
        lock(&self.0).is_lost = true;
    }

    /// Whether there has been a loss since this was last asked.
    pub(crate) fn take_lost(&self) -> bool {
        std::mem::take(&mut lock(&self.0).is_lost)
    }
}
