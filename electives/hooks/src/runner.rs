//! Runs the hooks of one moment, and makes one answer of theirs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;
use futures_util::future::join_all;
use plugin_files::hooks::Hook;
use s07_permissions::Mode;
use tokio_util::sync::CancellationToken;

use crate::answer::{combine, understand};
use crate::protocol::{self, Answer, Exit, Moment, Transcript, Wanted};

/// The most hooks that run at one time for one moment.
const SIDE_BY_SIDE: usize = 16;

/// The hooks that may run. [`Hooks`](crate::Hooks) puts them round each call, and as a
/// [`session::Extra`] it puts them round each turn of one conversation.
pub struct Runner {
    pub(crate) hooks: Wanted,
    pub(crate) project: PathBuf,
    pub(crate) protected: Vec<PathBuf>,
    pub(crate) servers_of_plugins: BTreeMap<String, String>,
    pub(crate) max_stop_blocks: usize,
    pub(crate) transcript: Transcript,
    pub(crate) mode: OnceLock<Mode>,
    pub(crate) progress: Mutex<Progress>,
}

/// What must be remembered from one moment of a conversation to the next.
#[derive(Default)]
pub(crate) struct Progress {
    /// What `SessionStart` added. It goes with each prompt until one has had a reply.
    pub(crate) opening: Option<String>,
    /// How long the history was then.
    pub(crate) opened_at: usize,
    /// How often `Stop` hooks have kept this turn going.
    pub(crate) stop_blocks: usize,
    /// Ends this turn.
    pub(crate) stop: CancellationToken,
}

impl Runner {
    /// This cannot fail. A broken hook is reported, and then the work goes on without it.
    pub(crate) async fn fire(&self, moment: &Moment<'_>) -> Answer {
        let mut answers = Vec::new();
        for hooks in self.hooks.at(moment).chunks(SIDE_BY_SIDE) {
            let mode = self.mode.get().copied().unwrap_or_default();
            let stdin = moment.stdin(&self.transcript, &self.project, mode);
            let runs = hooks.iter().map(|hook| protocol::run(hook, &self.project, &stdin));
            for (hook, exit) in hooks.iter().zip(join_all(runs).await) {
                answers.push(answer_of(hook, moment, exit));
            }
        }
        let answer = combine(&answers);
        if answer.halt.is_some() {
            self.progress().stop.cancel();
        }
        answer
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn answer_of(hook: &Hook, moment: &Moment<'_>, exit: Result<Exit>) -> Answer {
    let (answer, exit) = match exit {
        Ok(exit) => (understand(hook.event, &exit).map(Answer::bounded), Some(exit)),
        Err(why) => (Err(why), None),
    };
    protocol::show(hook, moment, exit.as_ref(), &answer);
    answer.unwrap_or_else(|why| {
        let block = hook.blocks_on_failure.then(|| format!("it failed: {why:#}"));
        Answer { block, ..Answer::default() }.bounded()
    })
}
