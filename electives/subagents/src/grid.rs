//! The payoff: the parent's context after reading six logs, alone and with subagents.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use models::{
    Failure, FailureKind, Listener, Message, Model, Progress, Reply, Request, Script, Vendor,
};
use s01_loop::{Agent, Conversation};
use s02_tools::Batch;
use serde_json::json;
use terminal::{Cell, Grid, Scratch, Story, Turn};

use crate::demo::host;

const LOGS: [&str; 6] = ["web", "db", "mail", "queue", "cache", "auth"];
/// A small model's context window, in tokens.
const WINDOW: u64 = 32_000;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Alone,
    Delegating,
}

pub(crate) async fn run() -> Result<()> {
    let files = LOGS.map(|name| (format!("{name}.log"), log(name)));
    let scratch = Scratch::with_files(&files.each_ref().map(|(path, text)| (&**path, &**text)))?;
    let story = Story::begin(
        "Subagents payoff: a small history for the parent",
        format!(
            "The task is to find the error in each of six logs of {} bytes. The models are \
             stand-ins, which keep the lines that say ERROR. The request bodies, the loops, the \
             gate and the files are real.",
            files[0].1.len()
        ),
    );

    story.step(
        "What is sent",
        "In bytes, in Anthropic's format. Alone, the agent reads all six logs in one turn. \
         Otherwise it starts six children, side by side, and each reads one.",
    );
    let alone = work(&scratch, Vendor::Anthropic, Way::Alone, u64::MAX).await?;
    let helped = work(&scratch, Vendor::Anthropic, Way::Delegating, u64::MAX).await?;
    let row = |name, Sent { parents_last, all, .. }: &Sent| {
        format!("{name:16} {parents_last:>25} {all:>17}\n")
    };
    let heading = format!("{:16} {:>25} {:>17}\n", "", "the parent's last request", "all requests");
    story.show("bytes", heading + &row("alone", &alone) + &row("with subagents", &helped));
    story.say(
        "The logs are sent either way, so this task is no cheaper. \
         But each later request carries the parent's history again, and not the children's.",
    );
    ensure!(helped.parents_last * 10 < alone.parents_last, "the parent's history is not small");

    story.step("Before: alone", format!("Now the window holds {WINDOW} tokens."));
    let mut cells = Vec::new();
    for vendor in Vendor::ROSTER {
        let error = work(&scratch, vendor, Way::Alone, WINDOW).await.err();
        cells.push(error.context("the request was taken").and_then(|error| {
            let kind = error.downcast_ref::<Failure>().map(|failure| failure.kind);
            if kind == Some(FailureKind::TooLong) { Ok(()) } else { Err(error) }
        }));
    }
    draw("too long", "alone", cells)?;

    story.step(
        "After: with subagents",
        "Parent and children have that same window. The parent's answer must hold all six \
         errors, and no other line of a log may be in its history.",
    );
    let mut cells = Vec::new();
    for vendor in Vendor::ROSTER {
        cells.push(work(&scratch, vendor, Way::Delegating, WINDOW).await.and_then(|sent| {
            ensure!(!sent.parent_saw_a_log, "a log is in the parent's history");
            Ok(())
        }));
    }
    draw("ok", "with subagents", cells)?;

    story.end("Seven agents ran for each cell, and each was s01's Agent::run.");
    Ok(())
}

fn error_in(name: &str) -> String {
    format!("ERROR the {name} service ran out of disk")
}

fn log(name: &str) -> String {
    let line = |number| match number {
        400 => format!("{:49}\n", error_in(name)),
        _ => format!("{:49}\n", format!("INFO request {number} was served")),
    };
    (1..=600).map(line).collect()
}

struct Sent {
    parents_last: usize,
    all: usize,
    parent_saw_a_log: bool,
}

/// Does the task, and fails unless the answer holds every error.
async fn work(scratch: &Scratch, vendor: Vendor, way: Way, window: u64) -> Result<Sent> {
    let _quiet = terminal::quietly();
    let (last, all) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let counts = (last.clone(), all.clone());
    let listener: Listener = Arc::new(move |progress| {
        if let Progress::Sent(body) = progress {
            let bytes = body.to_string().len();
            counts.0.store(bytes, Relaxed);
            counts.1.fetch_add(bytes, Relaxed);
        }
    });
    let cast = move |script: Script| -> Box<dyn Model> {
        Box::new(KeepsErrors(models::scripted(vendor, script.window(window), listener.clone())))
    };

    let parent = LOGS.iter().fold(Script::new(), |script, name| match way {
        Way::Alone => script.and_call("read_file", json!({"path": format!("{name}.log")})),
        Way::Delegating => script
            .and_call("run_agent", json!({"agent": "Explore", "prompt": format!("{name}.log")})),
    });
    let parent = cast(parent.say("{{1}}\n{{2}}\n{{3}}\n{{4}}\n{{5}}\n{{6}}").strict());
    let child =
        Script::new().call("read_file", json!({"path": "{{prompt}}"})).say("{{1}}").strict();
    let tools = host(scratch, move |_| Ok(cast(child.clone()))).await?;

    let (agent, mut conversation) = (Agent::new(parent, Batch::new(tools)), Conversation::new());
    let answer = conversation.take_turn(&agent, "Find each error.", Turn::begin().stop()).await?;
    ensure!(answer == LOGS.map(error_in).join("\n"), "the answer was {answer:?}");
    let has_log = |message: &Message| match message {
        Message::Results(results) => results.iter().any(|it| it.output.text().contains("INFO")),
        _ => false,
    };
    let parent_saw_a_log = conversation.history().iter().any(has_log);
    Ok(Sent { parents_last: last.load(Relaxed), all: all.load(Relaxed), parent_saw_a_log })
}

/// A script can only repeat what it was sent. This stands in for the judgement of a real model.
struct KeepsErrors(Box<dyn Model>);

#[async_trait]
impl Model for KeepsErrors {
    fn name(&self) -> String {
        self.0.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let reply = self.0.reply(request).await?;
        let errors = reply.text.lines().filter(|line| line.starts_with("ERROR"));
        let text = errors.map(str::trim_end).collect::<Vec<_>>().join("\n");
        Ok(if reply.calls.is_empty() { Reply::new(text, Vec::new()) } else { reply })
    }
}

fn draw(word: &str, row: &str, outcomes: Vec<Result<()>>) -> Result<()> {
    let failed = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    let cells = outcomes
        .into_iter()
        .map(|it| it.map_or_else(|why| Cell::Failed(format!("{why:#}")), |()| Cell::Passed));
    let columns = Vendor::ROSTER.map(|vendor| vendor.name().into()).into();
    Grid { title: "Six logs".into(), columns, rows: vec![(row.into(), cells.collect())] }
        .draw(word);
    ensure!(failed == 0, "{failed} of the cells failed");
    Ok(())
}
