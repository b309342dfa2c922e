//! Replacing a file's contents, all at once, and nothing else.
//!
//! `fs::write` empties the file first, so a full disk or a crash loses it. The cure is to write a
//! draft beside it and rename the draft over it. But that makes a *new* file: a script stops being
//! executable, a link becomes a copy, a read-only file is replaced without complaint. Most of this
//! module is about those side effects.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cause::plain;
use crate::read::require_regular;
use crate::real_path;

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Usual,
    OwnerOnly,
}

/// Writes a file so that a reader sees the old contents or the new, never a part.
///
/// Makes missing folders, writes through links, and keeps the mode and owner. A file that cannot
/// be swapped for another (it has hard links, is mounted, or its folder or owner is not ours to
/// change) is overwritten in place instead, which is safe from a full disk but not from a crash.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes, Access::Usual)
}

/// [`write_atomic`] for secrets. On Unix only the owner can open the file, or a folder made for
/// it. On Windows the file takes the access rules of its folder.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes, Access::OwnerOnly)
}

fn write(path: &Path, bytes: &[u8], access: Access) -> Result<()> {
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_a_folder, "the path ends in a slash, so it names a folder, not a file");
    let real = real_path(path)?;
    if let Ok(old) = fs::metadata(path).or_else(|_| fs::metadata(&real)) {
        require_regular(&old)?;
        ensure!(!old.permissions().readonly(), "the file is read-only");
        return Ok(replace(&real, &old, bytes, access).map_err(plain)?);
    }
    make_folders(&real, access).map_err(plain)?;
    Ok(Draft::beside(&real, access).and_then(|draft| draft.publish(&real, bytes)).map_err(plain)?)
}

fn replace(path: &Path, old: &Metadata, bytes: &[u8], access: Access) -> io::Result<()> {
    // A rename needs only the folder's permission. Ask for the file's too.
    if let Err(error) = OpenOptions::new().write(true).open(path)
        && error.kind() == ErrorKind::PermissionDenied
    {
        return Err(error);
    }
    #[cfg(unix)]
    if old.nlink() > 1 {
        return overwrite(path, old, bytes, access);
    }
    let swapped = Draft::beside(path, Access::OwnerOnly).and_then(|draft| {
        #[cfg(unix)]
        {
            let new = draft.file.metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                fchown(&draft.file, Some(old.uid()), Some(old.gid()))?;
            }
        }
        if access == Access::Usual {
            draft.file.set_permissions(old.permissions())?;
        }
        draft.publish(path, bytes)
    });
    match swapped.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) => {
            overwrite(path, old, bytes, access)
        }
        _ => swapped,
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn overwrite(path: &Path, old: &Metadata, bytes: &[u8], access: Access) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    #[cfg(unix)]
    if access == Access::OwnerOnly {
        file.set_permissions(fs::Permissions::from_mode(0o600))?;
    }
    // Write the part that needs new space first. If the disk is full, nothing is lost yet.
    let (front, growth) = bytes.split_at(old.len().min(bytes.len() as u64) as usize);
    file.seek(SeekFrom::Start(old.len()))?;
    if let Err(error) = file.write_all(growth) {
        file.set_len(old.len())?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(front)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn make_folders(file: &Path, access: Access) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(if access == Access::OwnerOnly { 0o700 } else { 0o777 });
    match builder.recursive(true).create(file.parent().unwrap_or(file)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(ErrorKind::NotADirectory.into())
        }
        made => made,
    }
}

/// A temporary file, removed unless it is published.
struct Draft {
    file: File,
    path: Option<PathBuf>,
}

impl Draft {
    /// In the target's own folder, because a rename cannot cross from one disk to another.
    #[cfg_attr(not(unix), allow(unused_variables))]
    fn beside(target: &Path, access: Access) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        options.mode(if access == Access::OwnerOnly { 0o600 } else { 0o666 });
        let mut attempt = 0;
        loop {
            let path = target.with_file_name(format!(".draft-{}-{attempt}", std::process::id()));
            match options.open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                opened => return Ok(Self { file: opened?, path: Some(path) }),
            }
        }
    }

    fn publish(mut self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        // Without this, a power cut can leave the rename done and the contents unwritten.
        self.file.sync_all()?;
        if let Some(path) = &self.path {
            fs::rename(path, target)?;
        }
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            _ = fs::remove_file(path);
        }
    }
}
