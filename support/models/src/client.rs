//! A model is an adapter plus a way to send its bodies. This file joins the two, and is the same
//! for a real vendor and a scripted one.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use serde_json::Value;

use crate::adapters::Adapter;
use crate::failure::Failure;
use crate::outgoing::{Leave, Outgoing};
use crate::stream::Reader;
use crate::{Listener, Model, Progress, Reply, Request, retry};

/// Carries a request body to a vendor, and feeds the reply's bytes to a reader.
#[async_trait]
pub(crate) trait Transport: Send + Sync {
    async fn send(&self, body: &Value, reader: &mut Reader<'_>) -> Result<(), Failure>;

    /// What happened and what to do about it, with no secret in it.
    fn explain(&self, failure: &Failure) -> String;
}

pub(crate) struct Client {
    pub(crate) name: String,
    pub(crate) adapter: &'static Adapter,
    pub(crate) model: String,
    pub(crate) transport: Box<dyn Transport>,
    pub(crate) listener: Listener,
    pub(crate) leave: Mutex<Leave>,
}

#[async_trait]
impl Model for Client {
    fn name(&self) -> String {
        self.name.clone()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        self.take_turn(request)
            .await
            .map_err(|failure| anyhow!("{}: {}", self.name, self.transport.explain(&failure)))
    }

    fn max_tools(&self) -> usize {
        self.adapter.max_tools
    }
}

impl Client {
    async fn take_turn(&self, request: Request<'_>) -> Result<Reply, Failure> {
        let (count, limit) = (request.tools.len(), self.adapter.max_tools);
        if count > limit {
            return Err(Failure::TooManyTools { count, limit });
        }
        let mut leave = self.leave.lock().expect("nothing panics with the lock").clone();
        let mut retries = 0;
        loop {
            let outgoing = Outgoing::new(self.adapter, &self.model, request, &leave);
            let mut reader = Reader::new(self.adapter, &self.listener);
            let failure = match self.exchange(&outgoing.body, &mut reader).await {
                Ok((reply, turn)) => {
                    // Only now do we know that leaving those things out is what helped.
                    *self.leave.lock().expect("nothing panics with the lock") = leave;
                    return Ok(outgoing.accept(reply, turn));
                }
                // A second try would say the same words again after those already shown.
                Err(failure) if reader.has_spoken() => return Err(failure),
                Err(failure) => failure,
            };
            let (reason, wait) = match leave_more(&mut leave, outgoing.holds, &failure) {
                Some(reason) => (reason.into(), Duration::ZERO),
                None => {
                    retries += 1;
                    let reason = self.transport.explain(&Failure::Brief(failure.summary()));
                    (reason, retry::wait(failure, retries)?)
                }
            };
            (self.listener)(Progress::Retrying { reason: &reason, wait });
            tokio::time::sleep(wait).await;
        }
    }

    async fn exchange(
        &self,
        body: &Value,
        reader: &mut Reader<'_>,
    ) -> Result<(Reply, Value), Failure> {
        (self.listener)(Progress::Sent(body));
        self.transport.send(body, reader).await?;
        let whole = reader.finish()?;
        (self.listener)(Progress::Received(&whole));
        let decoded = (self.adapter.decode)(&whole);
        if let Some(failure) = Failure::from_stop(decoded.stop) {
            return Err(failure);
        }
        if decoded.turn.is_null() {
            return Err(Failure::Unreadable(whole.to_string()));
        }
        if !reader.has_spoken() && !decoded.text.is_empty() {
            (self.listener)(Progress::Text(&decoded.text));
        }
        Ok((Reply::new(decoded.text, decoded.calls), decoded.turn))
    }
}

/// Leaves out what the vendor may have objected to, and says what that was.
///
/// No API says whether a model can see, or still accepts an old signature. If we never tried
/// without them, one image in the history would end the conversation for good.
fn leave_more(leave: &mut Leave, sent: Leave, failure: &Failure) -> Option<&'static str> {
    let Failure::Rejected(rejection) = failure else { return None };
    if rejection.may_blame_thinking() && !sent.thinking.is_empty() {
        leave.thinking.extend(sent.thinking);
        Some("the model refused its earlier thinking, so that is left out")
    } else if rejection.may_blame_images() && !sent.images.is_empty() {
        leave.images.extend(sent.images);
        Some("the model refused a request with images, so they are left out")
    } else {
        None
    }
}
