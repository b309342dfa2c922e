//! **Layer 3: connection state.** Is it up, and what if it is not?
//!
//! s19's client lasts as long as one connection. A `Server` outlasts many: it has a state, and a
//! task of its own that acts on that state. So one server's trouble never holds up another.
//!
//! - `machine.rs`: the five states. Read this first.
//! - This file: `Server`, which holds one.
//! - `supervisor.rs`: the task that starts, watches, stops and restarts it.
//! - `request.rs`: one request, which is never replayed.
//! - `tool_list.rs`: the tools, remembered until they change or expire.
//! - `busy.rs`: a hard edge.

mod busy;
mod machine;
mod request;
mod supervisor;
mod tool_list;

use std::sync::{Arc, Mutex, MutexGuard};

use tokio_util::sync::CancellationToken;

pub use self::machine::{Event, State};
use self::tool_list::ToolList;
pub(crate) use self::{busy::Busy, request::Failure};
use crate::{Entry, Setup, layer4_capabilities::Handler};

pub(crate) type Connection = crate::layer2_transport::Connection<Handler>;

const HISTORY_LIMIT: usize = 12;

/// One server of the config, whether or not it is running.
pub struct Server {
    entry: Entry,
    setup: Arc<Setup>,
    handler: Handler,
    now: Mutex<Now>,
    history: Mutex<Vec<&'static str>>,
    tools: Mutex<ToolList>,
    /// Cancelled when the supervisor has closed the last connection and gone.
    gone: CancellationToken,
}

/// A server at one moment.
#[derive(Clone)]
struct Now {
    state: State,
    /// There is one exactly while the state is `connected`.
    client: Option<Arc<Connection>>,
    /// Cancelled when the server moves on. Work that belongs to this state ends with it.
    over: CancellationToken,
}

impl Server {
    /// A server at rest. Nothing is started until someone wants it.
    pub(crate) fn new(entry: Entry, setup: Arc<Setup>) -> Arc<Self> {
        let may_run = entry.trusted && !entry.config.disabled;
        let state = if may_run { State::RESTING } else { State::Disabled };
        let server = Arc::new(Self {
            handler: Handler::new(&entry.config.name, setup.clone()),
            history: Mutex::new(vec![state.name()]),
            now: Mutex::new(Now { state, client: None, over: CancellationToken::new() }),
            tools: Default::default(),
            gone: CancellationToken::new(),
            entry,
            setup,
        });
        let (supervisor, left) = (tokio::spawn(server.clone().supervise()), server.clone());
        tokio::spawn(async move {
            // Should it panic, as an unsolved exercise does, nobody may be left waiting for it.
            let _ = supervisor.await;
            left.apply(Event::Stop);
            left.gone.cancel();
        });
        server
    }

    /// Starts it, if it is at rest, and waits to see what comes of that.
    pub async fn start(&self) -> State {
        self.settled().await.state
    }

    /// Stops it for good, and waits until its process has gone.
    pub(crate) async fn stop(&self) {
        self.apply(Event::Stop);
        self.gone.cancelled().await;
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
    fn apply_if_still(&self, then: &Now, event: Event) {
        if !then.over.is_cancelled() {
            self.apply(event);
        }
    }

    async fn settled(&self) -> Now {
        loop {
            self.apply(Event::Wanted);
            let now = self.now();
            if !matches!(now.state, State::Pending { .. }) {
                return now;
            }
            now.over.cancelled().await;
        }
    }

    fn now(&self) -> Now {
        lock(&self.now).clone()
    }

    /// Its name in the config.
    pub fn name(&self) -> &str {
        &self.entry.config.name
    }

    /// Its entry in the config.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Where it stands.
    pub fn state(&self) -> State {
        self.now().state
    }

    /// The names of its last few states, oldest first.
    pub fn history(&self) -> Vec<&'static str> {
        lock(&self.history).clone()
    }

    /// What keeps it from working in `state`, and what to do about that.
    pub fn problem(&self, state: &State) -> Option<String> {
        let Entry { config, trusted, .. } = &self.entry;
        match state {
            State::Failed { error, .. } => Some(terminal::mask(error)),
            State::NeedsAuth { .. } => Some(self.how_to_log_in()),
            State::Disabled if !trusted && !config.disabled => Some(format!(
                "it is not trusted; read its entry in {}, then run `mcp trust {}`",
                config.file.display(),
                config.name
            )),
            _ => None,
        }
    }

    /// The problem, as a sentence that names the server.
    pub(crate) fn complaint(&self, state: &State) -> String {
        let problem = self.problem(state).unwrap_or_else(|| "it is disabled".into());
        format!("server `{}` is not connected: {problem}", self.name())
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}
