//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use compaction::Compacting;
use models::{Message, Model, Reply, Request, Vendor};
use s01_loop::{Agent, transcript};
use session::Session;
use terminal::Story;

use crate::logs::{Logs, TASK};

const WINDOW: u64 = 2500;
const SUMMARY: &str = "I read day-1.log to day-5.log. Every job was ok.";

pub(crate) async fn run() -> Result<()> {
    let logs = Logs::new(5, 600)?;
    let script = logs.reader(WINDOW, "", SUMMARY).say("Day 5 ends with every job ok.");
    let model = || terminal::scripted(Vendor::Anthropic, script.clone().say("None did."));

    let story = Story::begin(
        "compaction: the window is finite",
        "Five logs of some 700 tokens each, and a model that takes 2500. The model is scripted, \
         so you need no key. So is its summary. All else is real.",
    );

    story.step("Without it", "Each request carries every result so far, until one is too long.");
    let agent = Agent::new(model(), logs.tools()?);
    let error =
        Session::new(&agent).say(TASK).await.err().context("that should not have fitted")?;
    story.show("the error", format!("{error:#}"));

    story.step(
        "Old results go first",
        "The same loop and the same model, with `Compacting` between them. It has been told the \
         window, so it acts before the vendor can refuse.",
    );
    let spy = Arc::new(Spy { model: model(), last: Default::default() });
    let compacting = Arc::new(Compacting::new(Box::new(spy.clone()), Some(WINDOW)));
    let agent = Agent::new(Box::new(compacting.clone()), logs.tools()?);
    let mut session = Session::new(&agent).with(&*compacting);
    session.say(TASK).await?;
    story.show("the last request's messages", spy.last());

    story.step(
        "Then a summary",
        "Calls and replies pile up too. When clearing is not enough, or when you type `/compact`, \
         the model is asked to sum up the old work. Your own words are not put in other words.",
    );
    session.say("/compact which jobs failed").await?;
    session.say("Did any job fail?").await?;
    story.show("the last request's messages", spy.last());

    story.step("The history is whole", "Only what is sent was shortened. The loop never knew.");
    story.show("the history", brief(session.history()));

    story.end("Now a task of ten windows: cargo run -p compaction -- payoff");
    Ok(())
}

/// Notes what really reaches the model.
struct Spy {
    model: Box<dyn Model>,
    last: std::sync::Mutex<Vec<Message>>,
}

impl Spy {
    fn last(&self) -> String {
        brief(&self.last.lock().expect("nothing panics with the lock"))
    }
}

#[async_trait]
impl Model for Spy {
    fn name(&self) -> String {
        self.model.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        *self.last.lock().expect("nothing panics with the lock") = request.messages.to_vec();
        self.model.reply(request).await
    }
}

/// A transcript with only the two ends of each long line.
fn brief(messages: &[Message]) -> String {
    let line = |line: &str| match line.len() {
        ..=80 => format!("{line}\n"),
        _ => format!("{} … {}\n", disk::head(line, 52), disk::tail(line, 26)),
    };
    transcript(messages).lines().map(line).collect()
}
