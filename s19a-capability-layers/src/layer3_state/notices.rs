//! A subscription to a server's notices may end while the server is still there.

use std::{future::pending, time::Duration};

use rmcp::{ClientHandler, service::Subscription};
use web_client::Trouble;

use super::tool_list::subscribe;
use crate::layer2_transport::Connection;

const PAUSE: Duration = Duration::from_secs(1);

/// How long a cancellation may take to go out. The server may have stopped reading.
const PATIENCE: Duration = Duration::from_millis(250);

/// Keeps a subscription open for as long as the server can be reached.
pub(super) async fn keep_subscribed(
    current: &mut Option<Subscription>,
    client: &Connection<impl ClientHandler + Clone>,
) -> Trouble {
    loop {
        if let Some(subscription) = current {
            // The client notes each notice as it goes by. They only need taking off the queue.
            while let Ok(Some(_)) = subscription.next().await {}
        }
        tokio::time::sleep(PAUSE).await;
        *current = match subscribe(client).await.map_err(|error| Trouble::of(&error)) {
            Ok(None) | Err(Trouble::Unsure(_) | Trouble::Unexpected(_) | Trouble::Other(_)) => {
                return pending().await;
            }
            Ok(next) => next,
            Err(trouble) => return trouble,
        };
        client.expire_tools(); // A notice may have fallen into the gap.
    }
}

/// Ends a subscription. It is a request under way, and a server waits for those before it exits.
/// To drop it is not enough: the connection would close before the server had been told.
pub(super) async fn unsubscribe(current: Option<Subscription>) {
    if let Some(mut subscription) = current {
        let _ = tokio::time::timeout(PATIENCE, subscription.cancel()).await;
    }
}
