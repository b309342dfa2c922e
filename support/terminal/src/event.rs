//! What the host reports as it works. Each report goes to the transcript and to the trace.

use std::{
    fmt::Display,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use models::{Output, ToolCall};
use serde_json::Value;

use crate::{Flags, gutter::Gutter, server_log, trace, transcript::transcript};

/// Something that happened in the host. What a model does is reported for it, by `watch.rs`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The user said this.
    Prompt(&'a str),
    /// A call that no model made.
    Call(&'a ToolCall),
    /// A call has ended, or was refused.
    Result {
        /// Which call.
        call: &'a ToolCall,
        /// What came of it.
        output: &'a Output,
    },
    /// The gate has judged a call.
    Decision {
        /// Which call.
        call: &'a ToolCall,
        /// Whether it may run.
        allowed: bool,
        /// Why.
        reason: &'a str,
    },
    /// A JSON-RPC message passed between a client and its server.
    Frame {
        /// The server's name.
        server: &'a str,
        /// True if the client sent it.
        outgoing: bool,
        /// The whole message.
        message: &'a Value,
    },
    /// A server wrote a line to its stderr. It is shown under `--wire`, and traced.
    Stderr {
        /// The server's name.
        server: &'a str,
        /// The line as it came.
        line: &'a [u8],
    },
    /// A server sent something that had to be mended or skipped. It is shown under `--wire`, and
    /// traced.
    Raw {
        /// The server's name.
        server: &'a str,
        /// The line or the body as it came.
        line: &'a [u8],
    },
    /// Some JSON for the trace alone.
    Exhibit {
        /// What it is, in a few words.
        label: &'a str,
        /// The JSON.
        value: &'a Value,
    },
    /// Something went wrong, and the run goes on.
    Warning(&'a str),
    /// Something that the user may like to know.
    Note(&'a str),
}

static FLAGS: OnceLock<Flags> = OnceLock::new();
static QUIET: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn switch_on(flags: &Flags) {
    FLAGS.get_or_init(|| flags.clone());
}

pub(crate) fn is_on() -> bool {
    FLAGS.get().is_some()
}

pub(crate) fn is_heard() -> bool {
    is_on() && QUIET.load(Ordering::Relaxed) == 0
}

pub(crate) fn shows_wire() -> bool {
    FLAGS.get().is_some_and(|flags| flags.wire)
}

/// Shows `event`, and records it for `--trace`.
pub fn report(event: Event<'_>) {
    if !(is_heard() || (is_on() && matches!(event, Event::Warning(_)))) {
        return;
    }
    match event {
        Event::Stderr { server, line } => return report_line(server, "stderr", line),
        Event::Raw { server, line } => return report_line(server, "raw", line),
        Event::Frame { server, outgoing: true, .. } => server_log::count_afresh(server),
        _ => {}
    }
    trace::record(|recorder| recorder.event(event));
    transcript().event(event);
}

fn report_line(server: &str, source: &str, line: &[u8]) {
    if wants_frames()
        && let Some(line) = server_log::admit(server, line)
    {
        trace::record(|recorder| recorder.server_line(server, source, &line));
        if shows_wire() {
            transcript().wire_line(Gutter::SERVER, &format!("{server} {source}: {line}"));
        }
    }
}

/// Whether anyone will look at an [`Event::Frame`]: true under `--wire` or `--trace`.
pub fn wants_frames() -> bool {
    FLAGS.get().is_some_and(|flags| flags.wire || flags.trace.is_some())
}

/// Reports an [`Event::Warning`].
pub fn warn(message: impl Display) {
    report(Event::Warning(&format!("{message:#}")));
}

/// Reports an [`Event::Note`].
pub fn note(message: impl Display) {
    report(Event::Note(&format!("{message:#}")));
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
