//! The five states, and every way to get from one to another. Nothing here waits or connects.
//!
//! ```text
//!        ┌──── Retry ───── failed ◄──── Broke ─────┐
//!        ▼                                         │
//!     pending ──── Opened ───► connected      from pending
//!        ▲    ◄──── Idle ─────                or connected
//!        │                                         │
//!        └──── Reset ─── needs-auth ◄── Refused ───┘
//!
//!     disabled ◄──── Stop, from anywhere
//! ```

use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A server that lets this many requests in a row time out is taken to be stuck.
const TIMEOUT_LIMIT: u32 = 3;

/// Where the host stands with one server.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// Not running, with nothing in the way.
    Pending {
        /// Whether it is being started. An idle server rests here until someone wants it.
        wanted: bool,
        /// How often it has failed since it last worked.
        failures: u32,
    },
    /// Ready for requests.
    Connected {
        /// As above. To start is not enough: a server may crash on every call.
        failures: u32,
        /// How many requests in a row have timed out.
        timeouts: u32,
    },
    /// It wants a login. Trying again would not help.
    NeedsAuth {
        /// Its `WWW-Authenticate` header, which says where to log in. May be empty.
        challenge: String,
    },
    /// It would not start, or it broke. It is tried again after a pause.
    Failed {
        /// What went wrong.
        error: String,
        /// As above. The pause grows with it.
        failures: u32,
    },
    /// Switched off, or not trusted. Nothing leads out of here but a change to the config.
    Disabled,
}

/// Something that happened to a server.
#[derive(Clone, Debug)]
pub enum Event {
    /// Someone has a request for it.
    Wanted,
    /// It has started, and listed its tools.
    Opened,
    /// It has answered a request, even if with an error, or has stayed up for a good while.
    Worked,
    /// It has not answered a request in time.
    TimedOut,
    /// It would not start, or the connection was lost, for this reason.
    Broke(String),
    /// It has turned us away, with this challenge.
    Refused(String),
    /// Nobody has used it for a while.
    Idle,
    /// The pause after a failure is over.
    Retry,
    /// The user has changed something, such as by logging in, so what we knew no longer holds.
    Reset,
    /// The host is done with it.
    Stop,
}

impl State {
    /// Where a server begins, and where it begins again.
    pub const RESTING: Self = Self::Pending { wanted: false, failures: 0 };

    /// The state after `event`. An event that means nothing in this state changes nothing.
    pub fn after(self, event: Event) -> Self {
        use {Event::*, State::*};
        match (self, event) {
            (Disabled, _) | (_, Stop) => Disabled,
            (_, Reset) | (Connected { .. }, Idle) => Self::RESTING,

            (Pending { failures, .. }, Wanted) => Pending { wanted: true, failures },
            (Pending { failures, .. }, Opened) => Connected { failures, timeouts: 0 },
            (Connected { .. }, Worked) => Connected { failures: 0, timeouts: 0 },

            (Connected { failures, timeouts }, TimedOut) if timeouts + 1 < TIMEOUT_LIMIT => {
                Connected { failures, timeouts: timeouts + 1 }
            }
            (stuck @ Connected { .. }, TimedOut) => {
                stuck.after(Broke(format!("{TIMEOUT_LIMIT} requests in a row timed out")))
            }
            (Pending { failures, .. } | Connected { failures, .. }, Broke(error)) => {
                Failed { error, failures: failures.saturating_add(1) }
            }
            (Failed { failures, .. }, Retry) => Pending { wanted: true, failures },
            (Pending { .. } | Connected { .. }, Refused(challenge)) => NeedsAuth { challenge },

            (state, _) => state,
        }
    }

    /// How long a failed server is left alone. The pause doubles with each failure, up to a limit.
    pub fn pause(&self) -> Option<Duration> {
        let Self::Failed { failures, .. } = self else { return None };
        let factor = 2u32.saturating_pow(failures.saturating_sub(1));
        Some(FIRST_PAUSE.saturating_mul(factor).min(LONGEST_PAUSE))
    }

    /// Whether it is ready for requests.
    pub fn is_connected(&self) -> bool {
        matches!(self, Self::Connected { .. })
    }

    /// What `mcp list` calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Pending { .. } => "pending",
            Self::Connected { .. } => "connected",
            Self::NeedsAuth { .. } => "needs-auth",
            Self::Failed { .. } => "failed",
            Self::Disabled => "disabled",
        }
    }
}
