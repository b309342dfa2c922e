//! A count of things under way, for clocks that must not run while something is going on.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

#[derive(Clone, Default)]
pub(super) struct Busy(watch::Sender<Count>);

#[derive(Default)]
struct Count {
    under_way: usize,
    /// How often that has come down to nothing. A waiter may be too slow to see it happen.
    lulls: u64,
    last_end: Option<Instant>,
}

/// One of them. It ends when this is dropped, so a cancelled future is counted out too.
pub(super) struct UnderWay(watch::Sender<Count>);

impl Busy {
    pub(super) fn begin(&self) -> UnderWay {
        self.0.send_modify(|count| count.under_way += 1);
        UnderWay(self.0.clone())
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.0.borrow().under_way > 0
    }

    pub(super) fn last_end(&self) -> Option<Instant> {
        self.0.borrow().last_end
    }

    /// Waits for a moment at which nothing is under way.
    pub(super) async fn over(&self) {
        let lulls = self.0.borrow().lulls;
        let _ = self.0.subscribe().wait_for(|now| now.under_way == 0 || now.lulls > lulls).await;
    }

    /// Waits until nothing has been under way for this long, at a stretch.
    pub(super) async fn quiet_for(&self, duration: Duration) {
        // It looks only when the time may be up. To wake at each change would slow every call.
        let mut since = Instant::now();
        loop {
            sleep(duration.saturating_sub(since.elapsed())).await;
            let _ = self.0.subscribe().wait_for(|now| now.under_way == 0).await;
            let Some(end) = self.last_end().filter(|end| *end > since) else { return };
            since = end;
        }
    }

    /// Waits until nothing has been under way for this long, all stretches together.
    pub(super) async fn quiet_in_all(&self, mut left: Duration) {
        while let Some(stretch) = self.next_quiet(left).await.filter(|it| *it < left) {
            left -= stretch;
        }
    }

    /// How long the next quiet stretch lasts, unless it outlasts `limit`.
    async fn next_quiet(&self, limit: Duration) -> Option<Duration> {
        let mut count = self.0.subscribe();
        let _ = count.wait_for(|now| now.under_way == 0).await;
        let start = Instant::now();
        timeout(limit, count.changed()).await.ok().map(|_| start.elapsed())
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.send_modify(|count| {
            count.under_way -= 1;
            count.lulls += u64::from(count.under_way == 0);
            count.last_end = Some(Instant::now());
        });
    }
}
