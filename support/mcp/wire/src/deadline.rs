//! A server's start takes several steps, and may hang in any of them.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, timeout};

use crate::Child;

/// One time limit for several steps.
pub struct Deadline<'a> {
    child: &'a Child,
    began: Instant,
    limit: Duration,
}

impl<'a> Deadline<'a> {
    /// Gives `child` this long, from now.
    pub fn new(child: &'a Child, limit: Duration) -> Self {
        Self { child, began: Instant::now(), limit }
    }

    /// Runs `step` in the time that is left. If it fails, the error has the process's last words.
    pub async fn within<T>(&self, step: impl Future<Output = Result<T>>) -> Result<T> {
        let why = match timeout(self.limit.saturating_sub(self.began.elapsed()), step).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(_)) if self.child.has_ended() => "it stopped".into(),
            Ok(Err(error)) => format!("{error:#}"),
            Err(_) => format!("it was not ready within {:?} (--connect-timeout)", self.limit),
        };
        anyhow::bail!("{why}{}", self.child.last_words().await)
    }
}

impl Child {
    /// Runs `start` under one deadline. If it fails, the error has the process's last words.
    pub async fn within<T>(
        &self,
        limit: Duration,
        start: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        Deadline::new(self, limit).within(start).await
    }
}
