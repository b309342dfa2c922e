//! A server's tools are remembered, so the model sees them even while the server is down or idle.
//!
//! The list is asked for again when the server says that it has changed, or when its `ttlMs` is up.

use std::{future::pending, sync::Arc, time::Duration};

use anyhow::Result;
use models::ToolSpec;
use rmcp::{model::SubscriptionFilter, service::Subscription};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use web_client::Trouble;

use super::{Connection, Event, Server, lock};
use crate::layer4_capabilities::resource_tools;

const RESUBSCRIBE_PAUSE: Duration = Duration::from_secs(1);

/// Over Streamable HTTP a notice has a stream of its own, so the result of the call that changed
/// the list can overtake it. It gets this long to catch up.
const CATCH_UP: Duration = Duration::from_millis(25);

#[derive(Default)]
pub(super) struct ToolList {
    tools: Arc<[ToolSpec]>,
    expires: Option<Instant>,
    notices_due: Option<Instant>,
}

impl Server {
    /// The tools as they are now or, if the server cannot say, as they last were. Starts nothing.
    pub async fn tools(&self) -> Arc<[ToolSpec]> {
        let due = lock(&self.tools).notices_due.take();
        if let Some(due) = due {
            sleep_until(due).await;
        }
        let now = self.now();
        if let Some(client) = now.client.as_ref().filter(|client| self.is_stale(client)) {
            match timeout(self.setup.timeouts.connect, self.fetch_tools(client)).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => match Trouble::of(&error) {
                    Trouble::Unsure(why) | Trouble::Unexpected(why) | Trouble::Other(why) => {
                        terminal::warn(format!(
                            "server `{}` keeps its old tools: {why}",
                            self.name()
                        ));
                    }
                    trouble => self.apply_if_still(&now, trouble.into()),
                },
                Err(_) => self.apply_if_still(&now, Event::TimedOut),
            }
        }
        lock(&self.tools).tools.clone()
    }

    /// A call has just ended, and may have changed the list.
    pub(super) fn expect_notices(&self, client: &Connection) {
        if client.notices_lag {
            lock(&self.tools).notices_due = Some(Instant::now() + CATCH_UP);
        }
    }

    fn is_stale(&self, client: &Connection) -> bool {
        let expired = lock(&self.tools).expires.is_some_and(|expires| expires <= Instant::now());
        client.take_changed() || expired
    }

    pub(super) async fn fetch_tools(&self, client: &Connection) -> Result<()> {
        self.expire_tools(); // So that it is tried again, should this fail or be dropped.
        let listing = client.list_tools().await?;
        let tools = [listing.tools, resource_tools(client)].concat();

        let mut list = lock(&self.tools);
        list.expires = listing.ttl.and_then(|ttl| Instant::now().checked_add(ttl));
        // The router rebuilds its table whenever it is handed another `Arc`.
        if *list.tools != tools {
            list.tools = tools.into();
        }
        Ok(())
    }

    /// Keeps a subscription open for as long as the server can be reached.
    pub(super) async fn follow(
        &self,
        client: &Connection,
        mut changes: Option<Subscription>,
    ) -> Trouble {
        loop {
            if let Some(subscription) = &mut changes {
                // s19's client notes each notice as it goes by. They only need taking off the queue.
                while let Ok(Some(_)) = subscription.next().await {}
            }
            sleep(RESUBSCRIBE_PAUSE).await;
            changes = match subscribe(client).await.map_err(|error| Trouble::of(&error)) {
                Ok(None) | Err(Trouble::Unsure(_) | Trouble::Unexpected(_) | Trouble::Other(_)) => {
                    return pending().await;
                }
                Ok(changes) => changes,
                Err(trouble) => return trouble,
            };
            self.expire_tools(); // We may have missed one.
        }
    }

    fn expire_tools(&self) {
        lock(&self.tools).expires = Some(Instant::now());
    }
}

/// A server of the old era announces changes unasked. One of the new era has to be asked.
pub(super) async fn subscribe(client: &Connection) -> Result<Option<Subscription>> {
    let must_ask = client.service().peer_info().is_some_and(|server| {
        let announces = server.capabilities.tools.as_ref().and_then(|tools| tools.list_changed);
        announces == Some(true) && !server.protocol_version.has_initialize()
    });
    if !must_ask {
        return Ok(None);
    }
    let mut wanted = SubscriptionFilter::default();
    wanted.tools_list_changed = Some(true);
    Ok(Some(client.service().listen(wanted).await?))
}
