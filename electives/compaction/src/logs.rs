//! The task of the demo and the payoff: a pile of logs, to be read one by one.

use anyhow::Result;
use compaction::SUMMARISER;
use models::Script;
use s01_loop::{ReadFile, Workspace};
use serde_json::json;
use terminal::Scratch;

pub(crate) const TASK: &str = "Read the logs in order, and tell me how the last one ends.";

pub(crate) struct Logs {
    /// What each holds, from day 1 on.
    pub(crate) texts: Vec<String>,
    scratch: Scratch,
}

impl Logs {
    /// `days` files of about `tokens` each. No two are the same.
    pub(crate) fn new(days: usize, tokens: usize) -> Result<Self> {
        let log = |day: usize| {
            let jobs = (100..).map(|job| format!("job {day}-{job} ok")).take(tokens / 3);
            format!("{}. Day {day} ends here.", jobs.collect::<Vec<_>>().join(", "))
        };
        let texts: Vec<_> = (1..=days).map(log).collect();
        let names: Vec<_> = (1..=days).map(name).collect();
        let files: Vec<_> = names.iter().zip(&texts).map(|(a, b)| (&**a, &**b)).collect();
        Ok(Self { scratch: Scratch::with_files(&files)?, texts })
    }

    pub(crate) fn tools(&self) -> Result<ReadFile> {
        Ok(ReadFile(Workspace::confined(self.scratch.path())?))
    }

    /// A model with this window, which reads each log, and says `remark` as it does.
    pub(crate) fn reader(&self, window: u64, remark: &str, summary: &str) -> Script {
        let script = Script::new().in_order().window(window).say(summary).when(SUMMARISER);
        (1..=self.texts.len()).fold(script, |script, day| {
            script.say(remark).and_call("read_file", json!({"path": name(day)}))
        })
    }
}

fn name(day: usize) -> String {
    format!("day-{day}.log")
}
