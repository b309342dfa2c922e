//! The host's link to one server: a state, and a connection for as long as the state has one.

use std::sync::{Arc, Mutex};

use rmcp::ClientHandler;
use s19_mcp::Timeouts;
use tokio_util::sync::CancellationToken;
use web_client::Trouble;

use super::{Activity, Event, Memory, State, lock};
use crate::layer2_transport::Connection;

const HISTORY_LIMIT: usize = 12;

pub(crate) struct Link<H: ClientHandler> {
    pub(crate) name: String,
    pub(crate) timeouts: Timeouts,
    pub(crate) activity: Activity,
    pub(crate) memory: Memory,
    now: Mutex<Now<H>>,
    history: Mutex<Vec<&'static str>>,
}

/// A link at one moment.
#[derive(Clone)]
pub(crate) struct Now<H: ClientHandler> {
    pub(crate) state: State,
    /// There is one exactly while the state is `connected`.
    pub(crate) client: Option<Arc<Connection<H>>>,
    /// Cancelled when the link moves on. Work that belongs to this state ends with it.
    pub(super) over: CancellationToken,
}

impl<H: ClientHandler + Clone> Link<H> {
    /// A link at rest. Nothing is started until someone wants it.
    pub(crate) fn new(name: &str, state: State, timeouts: Timeouts, memory: Memory) -> Self {
        Self {
            name: name.into(),
            timeouts,
            activity: Activity::default(),
            memory,
            history: Mutex::new(vec![state.name()]),
            now: Mutex::new(Now { state, client: None, over: CancellationToken::new() }),
        }
    }

    /// The only way in which the state changes.
    pub(crate) fn apply(&self, event: Event) {
        let mut now = lock(&self.now);
        let state = now.state.clone().after(event);
        if state == now.state || (state.is_connected() && now.state.is_connected()) {
            now.state = state;
            return;
        }
        if state.name() != now.state.name() {
            let mut history = lock(&self.history);
            history.push(state.name());
            let excess = history.len().saturating_sub(HISTORY_LIMIT);
            history.drain(..excess);
        }
        now.over.cancel();
        let client = now.client.take().filter(|_| state.is_connected());
        *now = Now { state, client, over: CancellationToken::new() };
    }

    /// News from a connection that has since been replaced must not be held against the new one.
    pub(super) fn apply_if_still(&self, then: &Now<H>, event: Event) {
        if !then.over.is_cancelled() {
            self.apply(event);
        }
    }

    pub(super) fn opened(&self, client: Arc<Connection<H>>) {
        lock(&self.now).client = Some(client);
        self.apply(Event::Opened);
    }

    /// Starts the server, if it is at rest, and waits to see what comes of that.
    pub(crate) async fn settled(&self) -> Now<H> {
        loop {
            self.apply(Event::Wanted);
            let now = self.now();
            if !matches!(now.state, State::Pending { .. }) {
                return now;
            }
            now.over.cancelled().await;
        }
    }

    pub(crate) fn now(&self) -> Now<H> {
        lock(&self.now).clone()
    }

    pub(crate) fn history(&self) -> Vec<&'static str> {
        lock(&self.history).clone()
    }
}

/// What trouble means for a connection that it has stopped.
pub(super) fn event_for(trouble: Trouble) -> Event {
    match trouble {
        Trouble::Unauthorized(it) | Trouble::Forbidden(it) => Event::Refused(it),
        Trouble::Unexpected(why) => Event::Broke(why + "; check its `url` and `type`"),
        Trouble::Lost(why) | Trouble::Unsure(why) | Trouble::Other(why) => Event::Broke(why),
    }
}
