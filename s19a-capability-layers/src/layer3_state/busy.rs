//! A hard edge: clocks that must not run while something is going on.
//!
//! A server is not idle in the middle of a long call, and a call is not slow while the user is
//! filling in the server's form.

use std::time::Duration;

use tokio::{sync::watch, time::timeout};

/// A count of things under way.
#[derive(Clone, Default)]
pub(crate) struct Busy(watch::Sender<usize>);

/// One of them. It ends when this is dropped, so a cancelled future is counted out too.
pub(crate) struct UnderWay(watch::Sender<usize>);

impl Busy {
    pub(crate) fn begin(&self) -> UnderWay {
        self.0.send_modify(|count| *count += 1);
        UnderWay(self.0.clone())
    }

    pub(crate) fn is_under_way(&self) -> bool {
        *self.0.borrow() > 0
    }

    /// Waits until nothing is under way.
    pub(crate) async fn over(&self) {
        let _ = self.0.subscribe().wait_for(|count| *count == 0).await;
    }

    /// Waits until nothing has been under way for this long.
    pub(crate) async fn quiet_for(&self, duration: Duration) {
        loop {
            self.over().await;
            if timeout(duration, self.0.subscribe().changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
