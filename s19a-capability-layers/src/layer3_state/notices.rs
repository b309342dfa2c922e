//! A subscription to a server's notices may end while the server is still there.

use std::{future::pending, time::Duration};

use anyhow::Result;
use rmcp::service::Subscription;
use web_client::Trouble;

const PAUSE: Duration = Duration::from_secs(1);

/// How long a cancellation may take to go out. The server may have stopped reading.
const PATIENCE: Duration = Duration::from_millis(250);

/// Keeps a subscription open for as long as the server can be reached. `missed` is called after
/// each gap, since a notice may have fallen into it.
pub(crate) async fn keep_subscribed<Subscribed: Future<Output = Result<Option<Subscription>>>>(
    current: &mut Option<Subscription>,
    subscribe: impl Fn() -> Subscribed,
    missed: impl Fn(),
) -> Trouble {
    loop {
        if let Some(subscription) = current {
            // The client notes each notice as it goes by. They only need taking off the queue.
            while let Ok(Some(_)) = subscription.next().await {}
        }
        tokio::time::sleep(PAUSE).await;
        *current = match subscribe().await.map_err(|error| Trouble::of(&error)) {
            Ok(None) | Err(Trouble::Unsure(_) | Trouble::Unexpected(_) | Trouble::Other(_)) => {
                return pending().await;
            }
            Ok(next) => next,
            Err(trouble) => return trouble,
        };
        missed();
    }
}

/// Ends a subscription. It is a request under way, and a server waits for those before it exits.
/// To drop it is not enough: the connection would close before the server had been told.
pub(crate) async fn unsubscribe(current: Option<Subscription>) {
    if let Some(mut subscription) = current {
        let _ = tokio::time::timeout(PATIENCE, subscription.cancel()).await;
    }
}
