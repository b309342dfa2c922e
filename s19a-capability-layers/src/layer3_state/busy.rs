//! A hard edge: clocks that must not run while something is going on.
//!
//! A server is not idle in the middle of a long call, and a call is not slow while the user is
//! filling in the server's form.

use std::time::Duration;

use tokio::{sync::watch, time::timeout};

/// A count of things under way.
#[derive(Clone, Default)]
pub(crate) struct Busy(watch::Sender<Count>);

#[derive(Default)]
struct Count {
    under_way: usize,
    /// How often that has come down to nothing. A waiter may be too slow to see it happen.
    lulls: u64,
}

/// One of them. It ends when this is dropped, so a cancelled future is counted out too.
pub(crate) struct UnderWay(watch::Sender<Count>);

impl Busy {
    pub(crate) fn begin(&self) -> UnderWay {
        self.0.send_modify(|count| count.under_way += 1);
        UnderWay(self.0.clone())
    }

    pub(crate) fn is_under_way(&self) -> bool {
        self.0.borrow().under_way > 0
    }

    /// Waits for a moment at which nothing is under way.
    pub(crate) async fn over(&self) {
        let lulls = self.0.borrow().lulls;
        let _ = self.0.subscribe().wait_for(|now| now.under_way == 0 || now.lulls > lulls).await;
    }

    /// Waits until nothing has been under way for this long.
    pub(crate) async fn quiet_for(&self, duration: Duration) {
        let mut count = self.0.subscribe();
        loop {
            let _ = count.wait_for(|now| now.under_way == 0).await;
            if timeout(duration, count.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.send_modify(|count| {
            count.under_way -= 1;
            count.lulls += u64::from(count.under_way == 0);
        });
    }
}
