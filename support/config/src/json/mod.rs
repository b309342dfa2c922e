//! Reading JSON as people save it, and pointing at the spot when that fails.

pub(crate) mod document;
pub(crate) mod error;
pub(crate) mod mismatch;
pub(crate) mod syntax;
