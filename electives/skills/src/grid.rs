//! The payoff: what 100 skills cost in each request, pasted in and on the shelf.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use models::{Failure, FailureKind, Listener, Progress, Script, Vendor};
use s01_loop::{Agent, Conversation, Workspace};
use s02_tools::{Batch, Dispatch, native_tools};
use serde_json::json;
use terminal::{Cell, Grid, Scratch, Story, Turn};

use crate::demo::host;

const TASK: &str = "Which gate does route 73 leave from?";
const ANSWER: &str = "Route 73 leaves from gate 511.";
/// A small model's context window, in tokens.
const WINDOW: u64 = 32_000;

pub(crate) async fn run() -> Result<()> {
    let story = Story::begin(
        "Skills payoff: pay for a skill when it is used",
        "The models are scripted, and the skills are generated: each has a description of about \
         300 bytes and a body of about 4,000. The request bodies, the gate and the files are real.",
    );

    story.step(
        "The size of the first request",
        "In bytes, in Anthropic's format. Either every body is pasted into the prompt, \
         or only the list is sent.",
    );
    let mut table = format!("{:>6} {:>9} {:>9}\n", "skills", "pasted", "listed");
    let mut sizes = Vec::new();
    for count in [0, 1, 10, 100] {
        let scratch = project(count)?;
        let plain = native_tools(&Workspace::open(scratch.path())?);
        let pasted = talk(Vendor::Anthropic, Script::new().say("."), plain, &pasted(count)).await;
        let listed = talk(Vendor::Anthropic, Script::new().say("."), host(&scratch)?.1, TASK).await;
        let (pasted, listed) = (pasted?.first_bytes, listed?.first_bytes);
        table += &format!("{count:>6} {pasted:>9} {listed:>9}\n");
        sizes.push(listed);
    }
    story.show("bytes", table);
    let each = (sizes[3] - sizes[0]) / 100;
    story.say(format!("A listed skill costs {each} bytes, or about {} tokens.", each / 4));
    ensure!(each <= 400, "a listed skill should cost at most 100 tokens");

    story.step(
        "Before: pasted in",
        format!("The same 100 skills, for a model whose window holds {WINDOW} tokens."),
    );
    let scratch = project(100)?;
    let mut cells = Vec::new();
    for vendor in Vendor::ROSTER {
        let plain = native_tools(&Workspace::open(scratch.path())?);
        let script = Script::new().say(".").window(WINDOW);
        let error = talk(vendor, script, plain, &pasted(100)).await.err();
        cells.push(error.context("the request was taken").and_then(|error| {
            let kind = error.downcast_ref::<Failure>().map(|failure| failure.kind);
            if kind == Some(FailureKind::TooLong) { Ok(()) } else { Err(error) }
        }));
    }
    show("too long", "The first request", "100 bodies", cells)?;

    story.step(
        "After: loaded when needed",
        "Each model finds route 73 in the list, loads that skill, and reads the file beside it. \
         The gate's number is only in that file, and no other body may be sent.",
    );
    let mut cells = Vec::new();
    for vendor in Vendor::ROSTER {
        let script = Script::new()
            .call("load_skill", json!({"name": "route-73"}))
            .call("read_file", json!({"path": ".claude/skills/route-73/gate.txt"}))
            .say("{{2}}");
        let talked = talk(vendor, script.strict().window(WINDOW), host(&scratch)?.1, TASK).await;
        cells.push(talked.and_then(|Talked { answer, last_body, .. }| {
            ensure!(answer == ANSWER, "the answer was {answer:?}");
            let sent: Vec<_> = (1..=100).filter(|n| last_body.contains(&body_mark(*n))).collect();
            ensure!(sent == [73], "the bodies that were sent: {sent:?}");
            ensure!(last_body.contains("- route-73: "), "the skill was not in the list");
            Ok(())
        }));
    }
    show("ok", "The task is done", "100 lines, 1 body", cells)?;

    story.end("No adapter knows what a skill is. To each of them, load_skill is one more tool.");
    Ok(())
}

fn body_mark(number: usize) -> String {
    format!("How to run route {number}.")
}

fn body(number: usize) -> String {
    let steps = (1..=64)
        .map(|stop| format!("At stop {stop}, count the parcels and sign the sheet for them.\n"));
    format!("{} Its gate is in gate.txt.\n{}", body_mark(number), steps.collect::<String>())
}

fn pasted(count: usize) -> String {
    (1..=count).map(body).collect::<String>() + TASK
}

fn project(count: usize) -> Result<Scratch> {
    let mut files = Vec::new();
    for number in 1..=count {
        let folder = format!(".claude/skills/route-{number}");
        let description = format!(
            "Plan, run and report on delivery route {number}: its stops, its parcels, its gate at \
             the depot and its sheets. Use it when the user asks where route {number} leaves from, \
             what to do at one of its stops, how its parcels are counted, or who must sign for \
             them. Do not use it for any other route."
        );
        let text = format!("---\ndescription: >\n  {description}\n---\n{}", body(number));
        let gate = format!("Route {number} leaves from gate {}.", number * 7);
        files.extend([(format!("{folder}/SKILL.md"), text), (format!("{folder}/gate.txt"), gate)]);
    }
    Scratch::with_files(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())
}

/// What one task came to, as the vendor saw it.
struct Talked {
    answer: String,
    first_bytes: usize,
    last_body: String,
}

async fn talk(
    vendor: Vendor,
    script: Script,
    tools: impl Dispatch + 'static,
    prompt: &str,
) -> Result<Talked> {
    let _quiet = terminal::quietly();
    let bodies = Arc::new(Mutex::new(Vec::new()));
    let sent = bodies.clone();
    let listener: Listener = Arc::new(move |progress| {
        if let Progress::Sent(body) = progress {
            sent.lock().unwrap_or_else(PoisonError::into_inner).push(body.to_string());
        }
    });
    let agent = Agent::new(models::scripted(vendor, script, listener), Batch::new(tools));
    let answer = Conversation::new().take_turn(&agent, prompt, Turn::begin().stop()).await?;

    let mut bodies = bodies.lock().unwrap_or_else(PoisonError::into_inner);
    let first_bytes = bodies.first().context("nothing was sent")?.len();
    Ok(Talked { answer, first_bytes, last_body: bodies.pop().unwrap_or_default() })
}

fn show(word: &str, title: &str, row: &str, outcomes: Vec<Result<()>>) -> Result<()> {
    let cell = |outcome: &Result<()>| match outcome {
        Ok(()) => Cell::Passed,
        Err(error) => Cell::Failed(format!("{error:#}")),
    };
    let columns = Vendor::ROSTER.map(|vendor| vendor.name().into()).into();
    let rows = vec![(row.into(), outcomes.iter().map(cell).collect())];
    Grid { title: title.into(), columns, rows }.draw(word);
    ensure!(outcomes.iter().all(Result::is_ok), "a cell failed");
    Ok(())
}
