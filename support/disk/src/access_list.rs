//! On Linux a file may have an access list besides its mode. The mode's group bits then mean
//! something else, so a copy with the mode alone can let in a group that the list shut out.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr, listxattr};
use rustix::io::Errno;

const ACCESS_LIST: &str = "system.posix_acl_access";
/// The most that Linux keeps for a value, and for the list of names.
const MAX_BYTES: usize = 64 * 1024;

/// Gives `draft` the access list of `old` and no other, and its other attributes where we may.
pub(crate) fn copy(old: &Path, draft: &File) -> io::Result<()> {
    // A new file takes its folder's default list, which the old one may not have had.
    match fremovexattr(draft, ACCESS_LIST) {
        Ok(()) | Err(Errno::NODATA | Errno::NOTSUP) => {}
        Err(_) => return Err(ErrorKind::PermissionDenied.into()),
    }
    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = match listxattr(old, &mut names[..]) {
        Err(Errno::NOTSUP) => 0,
        length => length.map_err(|_| ErrorKind::PermissionDenied)?,
    };
    // The system drops a program's privileges when it is written to, and so do we.
    let is_kept = |name: &&[u8]| !name.is_empty() && *name != b"security.capability";
    for name in names[..length].split(|&byte| byte == 0).filter(is_kept) {
        let copied = getxattr(old, name, &mut value[..])
            .and_then(|length| fsetxattr(draft, name, &value[..length], XattrFlags::empty()));
        if copied.is_err() && name.starts_with(b"system.") {
            return Err(ErrorKind::PermissionDenied.into());
        }
    }
    Ok(())
}
