//! Each server has one task, which does whatever the server's state calls for.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use futures_util::FutureExt;
use rmcp::service::Subscription;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use web_client::Trouble;

use super::{Connection, Event, Now, Server, State, lock, tool_list};
use crate::{layer2_transport::connect, layer5_auth::Account};

/// After this long, a server's earlier failures are forgiven.
const STEADY: Duration = Duration::from_secs(30);

/// How long an HTTP server gets to hear that its session is over.
const GOODBYE: Duration = Duration::from_secs(2);

impl Server {
    pub(super) async fn supervise(self: Arc<Self>) {
        loop {
            let now = self.now();
            match (&now.state, now.state.pause()) {
                (State::Disabled, _) => return,
                (State::Pending { wanted: true, .. }, _) => self.live_once(now).await,
                (_, Some(pause)) => {
                    self.apply_when(&now, sleep(pause).map(|()| Event::Retry)).await
                }
                _ => now.over.cancelled().await,
            }
        }
    }

    /// One connection, from its start to its end.
    async fn live_once(&self, pending: Now) {
        let (client, changes) = match pending.over.run_until_cancelled(self.open()).await {
            Some(Ok(opened)) => opened,
            Some(Err(error)) => return self.apply_if_still(&pending, Trouble::of(&error).into()),
            None => return,
        };
        if !pending.over.is_cancelled() {
            lock(&self.now).client = Some(client.clone());
            self.apply(Event::Opened);
            self.watch(&self.now(), &client, changes).await;
        }
        // The old process is gone before a new one starts, since they may want the same port.
        client.close().await;
        let _ = timeout(GOODBYE, closed(&client, Duration::from_millis(5))).await;
    }

    /// Connects and lists the tools, under one deadline.
    async fn open(&self) -> Result<(Arc<Connection>, Option<Subscription>)> {
        let limit = self.setup.timeouts.connect;
        let deadline = Instant::now() + limit;
        let late = |_| anyhow!("it was not ready within {limit:?} (--connect-timeout)");

        let mut launch = self.entry.config.launch.clone().map_err(|why| anyhow!("{why}"))?;
        if let config::Launch::Stdio(child) = &mut launch {
            child.env.extend(self.setup.env.clone());
        }
        let oauth = async { Account::of(&self.entry, &self.setup)?.signer().await };
        let (handler, timeouts) = (self.handler.clone(), self.setup.timeouts);
        let client = connect(self.name(), &launch, handler, oauth, timeouts).await?;

        let list = async {
            // In this order, so that no change can fall between the two. A server that will not
            // take the subscription is still of use.
            let changes = timeout(limit / 4, tool_list::subscribe(&client)).await;
            let changes = changes.ok().and_then(Result::ok).flatten();
            self.fetch_tools(&client).await.map(|()| changes)
        };
        match timeout_at(deadline, list).await.map_err(late).flatten() {
            Ok(changes) => Ok((Arc::new(client), changes)),
            Err(error) => match client.last_words().await {
                words if words.is_empty() => Err(error),
                words => Err(anyhow!("{error:#}{words}")),
            },
        }
    }

    /// Returns when the server is no longer connected, for whatever reason.
    async fn watch(&self, now: &Now, client: &Connection, changes: Option<Subscription>) {
        let lost = async {
            closed(client, Duration::from_millis(250)).await;
            Event::Broke(stopped(client).await)
        };
        let idle = self.handler.calls.quiet_for(self.setup.idle);
        tokio::join!(
            self.apply_when(now, lost),
            self.apply_when(now, idle.map(|()| Event::Idle)),
            self.apply_when(now, sleep(STEADY).map(|()| Event::Worked)),
            self.apply_when(now, self.follow(client, changes).map(Event::from)),
        );
    }

    /// Waits for an event and applies it, unless the server moves on first.
    async fn apply_when(&self, now: &Now, event: impl Future<Output = Event>) {
        if let Some(event) = now.over.run_until_cancelled(event).await {
            self.apply_if_still(now, event);
        }
    }
}

impl From<Trouble> for Event {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Unauthorized(challenge) | Trouble::Forbidden(challenge) => {
                Self::Refused(challenge)
            }
            Trouble::Unexpected(why) => Self::Broke(why + "; check its `url` and `type`"),
            Trouble::Lost(why) | Trouble::Unsure(why) | Trouble::Other(why) => Self::Broke(why),
        }
    }
}

pub(super) async fn stopped(client: &Connection) -> String {
    format!("the connection closed{}", client.last_words().await)
}

/// `rmcp` can say whether a connection has closed, but has no way to wait for that.
async fn closed(client: &Connection, every: Duration) {
    while !client.service().is_transport_closed() {
        sleep(every).await;
    }
}
