//! Wraps a model so that all it does is shown and traced. The loop needs no line for that.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use anyhow::Result;
use async_trait::async_trait;
use models::{Listener, Model, Progress, Reply, Request, Script, Vendor};

use crate::{event, trace, transcript::transcript, waiting, warn};

/// A scripted model whose turns are shown and traced, for demos.
pub fn scripted(vendor: Vendor, script: Script) -> Box<dyn Model> {
    let watch = Watch::new(Kind::Scripted);
    let model = models::scripted(vendor, script, watch.listener());
    watch.over(model)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Live,
    Scripted,
    You,
}

/// Made before its model, because a model takes its listener when it is built.
pub(crate) struct Watch {
    kind: Kind,
    /// Whether this turn's text has been shown as it arrived.
    streamed: AtomicBool,
}

impl Watch {
    pub(crate) fn new(kind: Kind) -> Arc<Self> {
        Arc::new(Self { kind, streamed: AtomicBool::new(false) })
    }

    pub(crate) fn listener(self: &Arc<Self>) -> Listener {
        let watch = Arc::clone(self);
        Arc::new(move |progress| watch.hear(progress))
    }

    pub(crate) fn over(self: Arc<Self>, model: Box<dyn Model>) -> Box<dyn Model> {
        Box::new(Watched { watch: self, model })
    }

    fn hear(&self, progress: Progress<'_>) {
        if !event::is_heard() {
            return;
        }
        let wire = event::shows_wire();
        match progress {
            Progress::Sent(body) => {
                trace::record(|recorder| recorder.sent(body));
                if wire {
                    transcript().body("host → model", body);
                }
            }
            Progress::Received(body) => {
                trace::record(|recorder| recorder.received(body));
                if wire {
                    transcript().body("host ← model", body);
                }
            }
            // Under --wire the words wait for the body that they came in. A script's words all
            // come at once, so a log gains nothing by showing them early.
            Progress::Text(piece) if !wire => {
                let mut transcript = transcript();
                if self.kind == Kind::Live || !transcript.is_log() {
                    self.streamed.store(true, Ordering::Relaxed);
                    transcript.speak(piece);
                }
            }
            Progress::Retrying { reason, wait } => {
                self.streamed.store(false, Ordering::Relaxed);
                let reason = reason.trim_end().trim_end_matches('.');
                warn(format_args!("{reason}. Trying again in {:.1} s.", wait.as_secs_f32()));
            }
            _ => {}
        }
    }
}

struct Watched {
    watch: Arc<Watch>,
    model: Box<dyn Model>,
}

#[async_trait]
impl Model for Watched {
    fn name(&self) -> String {
        self.model.name()
    }

    fn max_tools(&self) -> usize {
        self.model.max_tools()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        if !event::is_heard() {
            return self.model.reply(request).await;
        }
        let (name, kind) = (self.name(), self.watch.kind);
        let asked = trace::record(|recorder| recorder.request(&name, request));
        transcript().request(&name, kind == Kind::Scripted);
        self.watch.streamed.store(false, Ordering::Relaxed);

        let reply = {
            let _spinner = (kind != Kind::You).then(|| waiting(format!("waiting for {name}")));
            let _line = EndsTheLine;
            self.model.reply(request).await?
        };

        if let Some(asked) = asked {
            trace::record(|recorder| recorder.reply(asked, &reply));
        }
        transcript().reply(&reply, self.watch.streamed.load(Ordering::Relaxed));
        Ok(reply)
    }
}

/// A reply may fail, or be dropped, in the middle of a word.
struct EndsTheLine;

impl Drop for EndsTheLine {
    fn drop(&mut self) {
        transcript().end_speech();
    }
}
