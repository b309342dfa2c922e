//! The same plain words for a failure on every system. The model reads them, and so do snapshots.

use std::io::{self, ErrorKind};

/// Whether an error from this crate says that the file does not exist.
pub fn is_missing(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::NotFound)
}

pub(crate) fn plain(error: io::Error) -> io::Error {
    let words = match error.kind() {
        ErrorKind::NotFound => "no such file",
        ErrorKind::PermissionDenied => "permission denied",
        ErrorKind::NotADirectory => "a part of the path is a file, not a folder",
        ErrorKind::InvalidFilename => "the name is too long, or not allowed on this system",
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full",
        _ => return error,
    };
    io::Error::new(error.kind(), words)
}
