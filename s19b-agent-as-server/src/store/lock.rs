//! A hard edge: locks between processes. The system frees one when its holder dies, however it dies.

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

const PATIENCE: Duration = Duration::from_secs(30);

/// Held until it is dropped.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if it is held already, whether by another process or by this one.
    pub(crate) fn try_take(path: &Path) -> Result<Option<Self>> {
        let failed = || format!("cannot lock {}", path.display());
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(failed)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(failed),
        }
    }

    /// For a lock that is only ever held for a moment.
    pub(crate) fn take(path: &Path) -> Result<Self> {
        let start = Instant::now();
        loop {
            if let Some(lock) = Self::try_take(path)? {
                return Ok(lock);
            }
            ensure!(
                start.elapsed() < PATIENCE,
                "another `serve agent` has held {} for {PATIENCE:?}; resume it or end it",
                path.display()
            );
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
