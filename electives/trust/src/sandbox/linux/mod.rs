//! The walls go up in the child, after `fork` and before `exec`. So no instruction of the program
//! runs outside them, and there is no helper program that a confined one could replace.
#![allow(unsafe_code)]

mod calls;
mod files;
mod loopback;

use std::io::{Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::{io, os::unix::process::CommandExt, process::Command, thread};

use anyhow::{Context, Result, anyhow};
use seccompiler::BpfProgram;

use self::loopback::{Loopback, checked};
use crate::sandbox::walls::{Network, Walls};

/// Walls that are ready. All that allocates has been done, as a forked child must not.
struct Ready {
    files: OwnedFd,
    calls: BpfProgram,
    loopback: Option<Loopback>,
}

pub(crate) fn confine(walls: &Walls, command: &mut Command) -> Result<()> {
    let ready = Ready::new(walls)?;
    // SAFETY: `raise` makes system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(move || ready.raise()) };
    Ok(())
}

/// Bubblewrap reads the filter from a file that it inherits. Gives that file's number.
pub(crate) fn hand_filter_to(bwrap: &mut Command) -> Result<i32> {
    let mut bytes = Vec::new();
    for step in calls::filter(true)? {
        bytes.extend(
            [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat(),
        );
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(&bytes).and_then(|()| file.rewind())?;
    let number = file.as_raw_fd();
    // SAFETY: one system call, which takes no pointers. It keeps the file open across `exec`.
    unsafe {
        bwrap.pre_exec(move || checked(libc::fcntl(file.as_raw_fd(), libc::F_SETFD, 0)).map(drop))
    };
    Ok(number)
}

/// Tries it for real. Walls hold the thread that raises them, so that is one which then ends.
pub(crate) fn check() -> Result<()> {
    let ready = Ready::new(&Walls::default())?;
    let trial = thread::spawn(move || ready.raise()).join();
    trial.map_err(|_| anyhow!("the trial panicked"))?.context("the kernel refused to set it up")
}

impl Ready {
    fn new(walls: &Walls) -> Result<Self> {
        let (files, calls) =
            (files::ruleset(walls)?, calls::filter(walls.network != Network::None)?);
        Ok(Self {
            files,
            calls,
            loopback: (walls.network == Network::Loopback).then(Loopback::new),
        })
    }

    fn raise(&self) -> io::Result<()> {
        self.loopback.iter().try_for_each(Loopback::enter)?;
        // This also sets "no new privileges": neither `sudo` nor root's `exec` gains any back.
        seccompiler::apply_filter(&self.calls).map_err(|_| io::Error::last_os_error())?;

        // With root's capabilities, a program could load a kernel module, or read our memory.
        const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
        let (mut this_thread, none) = ([CAPABILITY_VERSION_3, 0], [0u32; 6]);
        // SAFETY: the arrays have the layout of capset's header and of its two sets, and outlive
        // the call. The other call takes no pointers.
        let failed = unsafe {
            libc::syscall(libc::SYS_capset, this_thread.as_mut_ptr(), none.as_ptr()) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, self.files.as_raw_fd(), 0) != 0
        };
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}
