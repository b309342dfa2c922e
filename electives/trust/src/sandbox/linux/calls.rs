//! seccomp: which sockets a program may make. On most kernels in use Landlock knows only TCP, and
//! a secret fits as well in a UDP packet. A Unix socket leads to Docker, D-Bus or `ssh-agent`,
//! which are outside the walls and do as they are asked.

use std::{collections::BTreeMap, env::consts::ARCH};

use anyhow::{Context, Result};
use libc::c_int;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// On x86-64 each call has a second number, with this bit set.
const X32: i64 = 0x4000_0000;
/// The bits of a socket's type that are not flags.
const TYPE: u64 = 0xf;

/// A call is refused if any of its rules fits, or if it has none.
pub(super) fn filter(network: bool) -> Result<BpfProgram> {
    let argument = |index, test, value: c_int| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value as u64)
    };
    let mut sockets = Vec::new();
    if network {
        // Netlink is how a program learns which addresses this machine has.
        let families = [libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
        let other = families.into_iter().map(|family| argument(0, Ne, family));
        sockets.push(SeccompRule::new(other.collect::<Result<_, _>>()?)?);
    }
    // A joined pair serves as a pipe. But a datagram pair can also send to any address.
    let pairs = vec![
        SeccompRule::new(vec![argument(0, Ne, libc::AF_UNIX)?])?,
        SeccompRule::new(vec![argument(1, MaskedEq(TYPE), libc::SOCK_DGRAM)?])?,
        SeccompRule::new(vec![argument(1, MaskedEq(TYPE), libc::SOCK_RAW)?])?,
    ];

    let refused = [
        (libc::SYS_socket, sockets),
        (libc::SYS_socketpair, pairs),
        // It can make a socket without the call above.
        (libc::SYS_io_uring_setup, Vec::new()),
        // The kernel's own store of keys.
        (libc::SYS_keyctl, Vec::new()),
        (libc::SYS_add_key, Vec::new()),
        (libc::SYS_request_key, Vec::new()),
    ];
    let mut rules = BTreeMap::new();
    for (call, when) in refused {
        #[allow(clippy::useless_conversion, reason = "a call's number is narrower on some targets")]
        let call = i64::from(call);
        rules.extend([(call | X32, when.clone()), (call, when)]);
    }

    let arch = ARCH.try_into().ok().with_context(|| format!("it has no filter for {ARCH}"))?;
    let refuse = SeccompAction::Errno(libc::EACCES as u32);
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refuse, arch)?.try_into()?)
}
