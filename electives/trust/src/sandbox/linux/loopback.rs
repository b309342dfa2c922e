//! A network of its own, with nothing in it but loopback. A test can then talk to the server that
//! it has started, and not to the user's database.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::{ffi::CStr, io};

use libc::c_int;

/// To make a network, a process must first be in a user namespace. There it is who it was before.
pub(super) struct Loopback {
    user: String,
    group: String,
}

impl Loopback {
    pub(super) fn new() -> Self {
        // SAFETY: these take nothing, and cannot fail.
        let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
        Self { user: format!("{user} {user} 1"), group: format!("{group} {group} 1") }
    }

    /// For a forked child: it has one thread, and this does not allocate.
    pub(super) fn enter(&self) -> io::Result<()> {
        // SAFETY: takes no pointers.
        checked(unsafe { libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNET) })?;
        write(c"/proc/self/setgroups", "deny")?;
        write(c"/proc/self/uid_map", &self.user)?;
        write(c"/proc/self/gid_map", &self.group)?;

        // SAFETY: the socket is new and ours. All zeros is a valid ifreq, and it outlives the call.
        unsafe {
            let socket = checked(libc::socket(libc::AF_INET, libc::SOCK_DGRAM, 0))?;
            let (socket, mut up) =
                (OwnedFd::from_raw_fd(socket), std::mem::zeroed::<libc::ifreq>());
            (up.ifr_name[0], up.ifr_name[1]) = (b'l' as _, b'o' as _);
            up.ifr_ifru.ifru_flags = libc::IFF_UP as _;
            checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &up)).map(drop)
        }
    }
}

fn write(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: both pointers outlive the calls, and the file is new and ours.
    unsafe {
        let file = OwnedFd::from_raw_fd(checked(libc::open(path.as_ptr(), libc::O_WRONLY))?);
        checked(libc::write(file.as_raw_fd(), text.as_ptr().cast(), text.len()) as c_int).map(drop)
    }
}

pub(super) fn checked(returned: c_int) -> io::Result<c_int> {
    if returned == -1 { Err(io::Error::last_os_error()) } else { Ok(returned) }
}
