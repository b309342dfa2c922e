//! The four system calls that `std` lacks, each behind a safe function.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use libc::{c_int, pid_t};
use tokio::process::Command;

/// A new session has no terminal, so `sudo` or `ssh` fails instead of asking for a password there.
pub(super) fn start_in_new_session(command: &mut Command) {
    // SAFETY: between fork and exec only async-signal-safe calls are allowed, and setsid is one.
    unsafe {
        command.pre_exec(|| match libc::setsid() {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        });
    }
}

/// Fails only if the process is gone or is not ours, and either way there is no more to do.
pub(super) fn send(id: pid_t, signal: c_int) {
    // SAFETY: takes no pointers.
    unsafe { libc::kill(id, signal) };
}

pub(super) fn session_of(id: pid_t) -> Option<pid_t> {
    // SAFETY: takes no pointers.
    Some(unsafe { libc::getsid(id) }).filter(|session| *session != -1)
}

/// The child's status if it has exited. `WNOWAIT` leaves it unreaped.
pub(super) fn peek_at_exit(id: u32) -> io::Result<Option<ExitStatus>> {
    // SAFETY: all zeros is a valid siginfo_t, it outlives the call, and waitid either leaves it
    // zeroed or fills in the fields that are read here.
    let (how, status) = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        if libc::waitid(libc::P_PID, id as libc::id_t, &mut info, options) == -1 {
            return Err(io::Error::last_os_error());
        }
        (info.si_code, info.si_status())
    };
    // A raw status has the exit code in its second byte, or the signal in its first.
    Ok(match how {
        libc::CLD_EXITED => Some(ExitStatus::from_raw((status & 0xFF) << 8)),
        libc::CLD_KILLED | libc::CLD_DUMPED => Some(ExitStatus::from_raw(status)),
        _ => None,
    })
}
