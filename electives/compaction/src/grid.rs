//! The payoff: a task of ten windows. Every figure is read from the bodies that were sent.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use compaction::{Compacting, SUMMARISER};
use models::{Failure, FailureKind, Listener, Message, Model, Progress, Vendor};
use s01_loop::Agent;
use session::Session;
use terminal::{Cell, Grid, Story};

use crate::logs::{Logs, TASK};

const WINDOW: u64 = 8000;
const DAYS: usize = 80;
const REMARK: &str = "Nothing in the logs so far says how the last one ends, so I go on to the \
    next. I am reading them in order, as asked, and I will not skip any of them.";
const SUMMARY: &str = "I am reading the logs in order. Every job so far was ok.";

pub(crate) async fn run() -> Result<()> {
    let logs = Logs::new(DAYS, 850)?;
    let windows = logs.texts.iter().map(|text| models::estimate_tokens(text)).sum::<u64>() / WINDOW;
    ensure!(windows >= 10, "the task is only {windows} windows long");
    let story = Story::begin(
        "compaction: a task of ten windows",
        format!(
            "{DAYS} logs fill a window of {WINDOW} tokens {windows} times. The models are scripted, \
             their summaries too, and count four bytes of a request body as a token."
        ),
    );

    story.step("Before", "The loop alone.");
    let mut lines = Vec::new();
    for vendor in Vendor::ALL {
        let run = Run::new(&logs, vendor, |model| model).await?;
        let kind = run.answer.as_ref().err().and_then(|it| it.downcast_ref::<Failure>());
        ensure!(kind.is_some_and(|it| it.kind == FailureKind::TooLong), "{vendor} did not refuse");
        lines.push(format!("{vendor:17} refused as too long, at log {}", run.taken().count()));
    }
    story.show("how it ended", lines.join("\n"));

    story.step(
        "After",
        "A cell passes if the answer holds the last log, each log reached the model whole, each \
         request held the task, and the history lost nothing.",
    );
    let columns = Vendor::ALL.map(|vendor| vendor.to_string()).into();
    let mut grid = Grid { title: "With Compacting".into(), columns, rows: Vec::new() };
    let mut tables = Vec::new();
    for (row, window, allowed) in [("window given", Some(WINDOW), 0), ("not given", None, 10)] {
        let mut table = format!("{:17} requests  refused  compactions  summaries  cached", "");
        let mut cells = Vec::new();
        for vendor in Vendor::ALL {
            let run = Run::new(&logs, vendor, |it| Box::new(Compacting::new(it, window))).await?;
            table += &format!("\n{vendor:17} {}", run.figures());
            let checked = run.check(&logs, allowed);
            cells.push(
                checked.map_or_else(|why| Cell::Failed(format!("{why:#}")), |()| Cell::Passed),
            );
        }
        grid.rows.push((row.into(), cells));
        tables.push((row, table));
    }
    grid.draw("ok");
    tables.iter().for_each(|(label, table)| story.show(label, table));
    let mut cells = grid.rows.iter().flat_map(|(_, cells)| cells);
    ensure!(cells.all(|cell| *cell == Cell::Passed), "some of the tasks failed");
    story.end("A compaction is a request that does not extend the one before. It costs the cache.");
    Ok(())
}

/// One model's go at the task.
struct Run {
    answer: Result<Option<String>>,
    history: Vec<Message>,
    /// Each body, and whether it got a reply.
    bodies: Vec<(String, bool)>,
}

impl Run {
    async fn new(
        logs: &Logs,
        vendor: Vendor,
        wrap: impl FnOnce(Box<dyn Model>) -> Box<dyn Model>,
    ) -> Result<Self> {
        let _quiet = terminal::quietly();
        let bodies = Arc::new(Mutex::new(Vec::new()));
        let heard = bodies.clone();
        let listener: Listener = Arc::new(move |progress| {
            let mut bodies = heard.lock().expect("nothing panics with the lock");
            match (progress, bodies.last_mut()) {
                (Progress::Sent(body), _) => bodies.push((body.to_string(), false)),
                (Progress::Received(_), Some((_, replied))) => *replied = true,
                _ => {}
            }
        });
        let script = logs.reader(WINDOW, REMARK, SUMMARY).say("{{last}}");
        let model = wrap(models::scripted(vendor, script, listener));
        let agent = Agent::new(model, logs.tools()?).max_turns(DAYS + 1);
        let mut session = Session::new(&agent);
        let answer = session.say(TASK).await;
        let bodies = std::mem::take(&mut *bodies.lock().expect("nothing panics with the lock"));
        Ok(Self { answer, history: session.history().to_vec(), bodies })
    }

    /// The bodies that got a reply, but for those that asked for a summary.
    fn taken(&self) -> impl Iterator<Item = &str> {
        let taken = self.bodies.iter().filter(|(body, ok)| *ok && !body.contains(SUMMARISER));
        taken.map(|(body, _)| body.as_str())
    }

    fn refused(&self) -> usize {
        self.bodies.iter().filter(|(_, replied)| !replied).count()
    }

    fn check(self, logs: &Logs, allowed_refusals: usize) -> Result<()> {
        let refused = self.refused();
        ensure!(refused <= allowed_refusals, "{refused} requests were refused");
        ensure!(self.taken().all(|body| body.contains(TASK)), "a request lacked the task");
        for (day, (body, log)) in self.taken().skip(1).zip(&logs.texts).enumerate() {
            ensure!(body.contains(log), "the model never saw all of log {}", day + 1);
        }
        let results = self.history.iter().filter_map(|message| match message {
            Message::Results(results) => Some(results.first()?.output.text()),
            _ => None,
        });
        let answer = self.answer?.context("there is no answer")?;
        ensure!(results.eq(logs.texts.iter().cloned()), "the history has lost a result");
        ensure!(Some(&answer) == logs.texts.last(), "the answer is not the last log");
        Ok(())
    }

    fn figures(&self) -> String {
        let (taken, refused) = (self.taken().collect::<Vec<_>>(), self.refused());
        let extends = |pair: &&[&str]| pair[1].starts_with(pair[0].trim_end_matches([']', '}']));
        let compactions = taken.windows(2).filter(|pair| !extends(pair)).count();
        let (requests, summaries) = (self.bodies.len(), self.bodies.len() - refused - taken.len());
        let (mut input, mut cached) = (0, 0);
        for message in &self.history {
            if let Message::Assistant(models::Reply { usage: Some(usage), .. }) = message {
                (input, cached) = (input + usage.input, cached + usage.cached);
            }
        }
        let share = 100 * cached / input.max(1);
        format!("{requests:8}  {refused:7}  {compactions:11}  {summaries:9}  {share:5}%")
    }
}
