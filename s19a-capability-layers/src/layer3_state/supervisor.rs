//! Each link has one task, which does whatever the link's state calls for.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use futures_util::{FutureExt, future::BoxFuture};
use rmcp::{ClientHandler, service::Subscription};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;
use web_client::Trouble;

use super::link::{Link, Now, event_for};
use super::notices::{keep_subscribed, unsubscribe};
use super::{Event, State, ToolList, tool_list::subscribe};
use crate::layer2_transport::Connection;

/// After this long, a server's earlier failures are forgiven.
const STEADY: Duration = Duration::from_secs(30);

/// How long an HTTP server gets to hear that its session is over.
const GOODBYE: Duration = Duration::from_secs(2);

/// Makes one new connection.
type Connect<H> = Box<dyn Fn() -> BoxFuture<'static, Result<Connection<H>>> + Send + Sync>;

pub(crate) struct Supervisor<H: ClientHandler> {
    pub(crate) link: Arc<Link<H>>,
    pub(crate) tools: Arc<ToolList>,
    pub(crate) connect: Connect<H>,
    /// How long the server may go unused before it is stopped.
    pub(crate) idle: Duration,
}

impl<H: ClientHandler + Clone> Supervisor<H> {
    /// Begins the task. The token is cancelled when it has closed its last connection and gone.
    pub(crate) fn spawn(self) -> CancellationToken {
        let (link, gone) = (self.link.clone(), CancellationToken::new());
        let (task, until_gone) = (tokio::spawn(self.supervise()), gone.clone().drop_guard());
        tokio::spawn(async move {
            // Should it panic, as an unsolved exercise does, nobody may be left waiting for it.
            let _ = task.await;
            link.apply(Event::Stop);
            drop(until_gone);
        });
        gone
    }

    async fn supervise(self) {
        loop {
            let now = self.link.now();
            match (&now.state, now.state.pause()) {
                (State::Disabled, _) => return,
                (State::Pending { wanted: true, .. }, _) => self.live_once(now).await,
                (_, Some(pause)) => self.when(&now, sleep(pause).map(|()| Event::Retry)).await,
                _ => now.over.cancelled().await,
            }
        }
    }

    /// One connection, from its start to its end.
    async fn live_once(&self, pending: Now<H>) {
        let (client, changes) = match pending.over.run_until_cancelled(self.open()).await {
            Some(Ok(opened)) => opened,
            Some(Err(why)) => {
                return self.link.apply_if_still(&pending, event_for(Trouble::of(&why)));
            }
            None => return,
        };
        if !pending.over.is_cancelled() {
            self.link.opened(client.clone());
            self.watch(&self.link.now(), &client, changes).await;
        }
        // The old process is gone before a new one starts, since they may want the same port.
        client.close().await;
        let _ = timeout(GOODBYE, closed(&client, Duration::from_millis(5))).await;
    }

    /// Connects and lists the tools, under one deadline.
    async fn open(&self) -> Result<(Arc<Connection<H>>, Option<Subscription>)> {
        let limit = self.link.timeouts.connect;
        let deadline = Instant::now() + limit;
        let client = (self.connect)().await?;

        let list = async {
            // In this order, so that no change can fall between the two. A server that will not
            // take the subscription is still of use.
            let changes = timeout(limit / 4, subscribe(&client)).await;
            client.expire_tools();
            self.tools.refresh(&client).await?;
            Ok(changes.ok().and_then(Result::ok).flatten())
        };
        let late = |_| anyhow!("it was not ready within {limit:?} (--connect-timeout)");
        match timeout_at(deadline, list).await.map_err(late).flatten() {
            Ok(changes) => Ok((Arc::new(client), changes)),
            Err(error) => match client.last_words().await.as_str() {
                "" => Err(error),
                last_words => Err(anyhow!("{error:#}{last_words}")),
            },
        }
    }

    /// Returns when the server is no longer connected, for whatever reason.
    async fn watch(&self, now: &Now<H>, client: &Connection<H>, mut changes: Option<Subscription>) {
        let lost = async {
            closed(client, Duration::from_millis(250)).await;
            hung_up(client).await
        };
        tokio::join!(
            self.when(now, lost),
            self.when(now, self.link.activity.idle_for(self.idle).map(|()| Event::Idle)),
            self.when(now, sleep(STEADY).map(|()| Event::Worked)),
            self.when(now, keep_subscribed(&mut changes, client).map(event_for)),
        );
        unsubscribe(changes).await;
    }

    /// Waits for an event and applies it, unless the link moves on first.
    async fn when(&self, now: &Now<H>, event: impl Future<Output = Event>) {
        if let Some(event) = now.over.run_until_cancelled(event).await {
            self.link.apply_if_still(now, event);
        }
    }
}

pub(super) async fn hung_up(client: &Connection<impl ClientHandler + Clone>) -> Event {
    Event::Broke(format!("the connection closed{}", client.last_words().await))
}

/// `rmcp` can say whether a connection has closed, but has no way to wait for that.
async fn closed(client: &Connection<impl ClientHandler + Clone>, every: Duration) {
    while !client.service().is_transport_closed() {
        sleep(every).await;
    }
}
