//! The lock that every part of the screen takes.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after a panic. An unsolved exercise panics, and its trace must still be written.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
