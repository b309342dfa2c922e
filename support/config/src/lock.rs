//! Two processes, one file.
//!
//! An atomic write is not enough. If both read, both change and both write, the first change is
//! lost. So a writer holds a lock from before its read until after its write.
//!
//! The lock cannot be on the file itself, which each write replaces with a new one. It is on a
//! second file beside it. The system frees it if the holder dies, so it is never stale.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

const PATIENCE: Duration = Duration::from_secs(30);

/// Held until dropped.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub(crate) fn on(target: &Path) -> Result<Self> {
        // Two names for one file must lead to one lock.
        let target = disk::real_path(target)?;
        let (folder, name) = target.parent().zip(target.file_name()).context("it is not a file")?;
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(folder).context("its folder cannot be made")?;

        let path = folder.join(format!(".{}.lock", name.display()));
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let file = open(&path)?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, &path) => return Ok(Self { path, _file: file }),
                Ok(()) | Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(Duration::from_millis(5))
                }
                Err(TryLockError::Error(error)) => {
                    return Err(error).context("it cannot be locked");
                }
            }
        }
        bail!("another program has kept it locked for {} seconds; try again", PATIENCE.as_secs())
    }
}

fn open(path: &Path) -> Result<File> {
    // A checkout could bring a link of this name, to have us make a file somewhere else.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        bail!("{} is in the way of its lock; remove it", path.display());
    }
    let file = OpenOptions::new().write(true).create(true).truncate(false).open(path);
    file.context("its folder cannot be written to")
}

/// The last holder removes the lock file. If we opened it just before that, we now hold a lock
/// that nobody else can see.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(ours), Ok(named)) if ours.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Elsewhere we cannot tell a removed lock file from its successor, so it stays.
        if cfg!(unix) {
            _ = fs::remove_file(&self.path);
        }
    }
}
