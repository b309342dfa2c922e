//! Runs the hooks of one moment, and makes one answer of theirs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::protocol::{Answer, Exit, Moment, Transcript, Wanted};
use anyhow::Result;
use futures_util::future::join_all;
use plugin_files::hooks::Hook;
use s07_permissions::Mode;

use crate::answer::{combine, understand};
use crate::turn::Progress;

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

impl Runner {
    /// This cannot fail. A broken hook is reported, and then the work goes on without it.
    pub(crate) async fn fire(&self, moment: &Moment<'_>) -> Answer {
        let mut answers = Vec::new();
        for hooks in self.hooks.at(moment).chunks(SIDE_BY_SIDE) {
            let mode = self.mode.get().copied().unwrap_or_default();
            let stdin = moment.stdin(&self.transcript, &self.project, mode);
            let runs = hooks.iter().map(|hook| crate::protocol::run(hook, &self.project, &stdin));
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
    crate::protocol::show(hook, moment, exit.as_ref(), &answer);
    answer.unwrap_or_else(|why| {
        let block = hook.blocks_on_failure.then(|| format!("it failed: {why:#}"));
        Answer { block, ..Answer::default() }.bounded()
    })
}
