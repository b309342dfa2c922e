//! Who is listening: whether the screen is on, what the flags ask for, and [`quietly`].

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

pub(crate) struct Switches {
    pub(crate) wire: bool,
    pub(crate) trace: bool,
}

static SWITCHES: OnceLock<Switches> = OnceLock::new();
static QUIET: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn switch_on(switches: Switches) {
    SWITCHES.get_or_init(|| switches);
}

pub(crate) fn is_on() -> bool {
    SWITCHES.get().is_some()
}

pub(crate) fn is_heard() -> bool {
    is_on() && QUIET.load(Ordering::Relaxed) == 0
}

pub(crate) fn shows_wire() -> bool {
    SWITCHES.get().is_some_and(|switches| switches.wire)
}

/// Whether anyone will look at what passes to and from a server: true under `--wire` or `--trace`.
pub fn wants_frames() -> bool {
    SWITCHES.get().is_some_and(|switches| switches.wire || switches.trace)
}

/// While this lives, nothing but warnings is shown or traced.
#[must_use = "reports are heard again when this is dropped"]
pub struct Quiet(());

/// For work whose steps would bury the point, such as the many runs behind a grid.
pub fn quietly() -> Quiet {
    QUIET.fetch_add(1, Ordering::Relaxed);
    Quiet(())
}

impl Drop for Quiet {
    fn drop(&mut self) {
        QUIET.fetch_sub(1, Ordering::Relaxed);
    }
}
