//! The payoff: one task, among 10, 100 and 1,000 tools. Every figure is that of a request's body.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use config::{Launch, ServerEntry};
use models::{Listener, Message, Progress, Script, Vendor};
use s01_loop::{Agent, Workspace};
use s02_tools::{Batch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Registry, Router, Timeouts};
use serde_json::{Value, json};
use terminal::{Cell, Grid, Story};
use tokio_util::sync::CancellationToken;
use tool_search::{Search, When};

use crate::office;

/// How many tools there are, a query, and the very last of the tools, which the task needs.
const TASKS: [(usize, &str, &str); 3] = [
    (10, "stop a bill", "mcp__billing__cancel_invoice"),
    (100, "stop a mandate", "mcp__billing__cancel_mandate"),
    (1000, "stop a voucher", "mcp__travel__cancel_voucher"),
];

/// The requests of a task that came to the right end, or why it did not.
type Run = Result<Vec<Sent>>;

#[derive(Clone)]
struct Sent {
    bytes: usize,
    tools: Value,
}

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let story = Story::begin(
        "Tool search payoff: what a request costs",
        "The task is to call the last tool of all. The models are scripted, and may only call a \
         tool that the request declares. Sizes are those of the bodies that the adapters send.",
    );
    let (scratch, servers) = office::open(exe)?;
    let workspace = Workspace::open(scratch.path())?;
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for task in TASKS {
        let registry = Registry::start(&with_tools(&servers, task.0), Timeouts::default()).await;
        let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
        for (when, runs) in [(When::Off, &mut before), (When::On, &mut after)] {
            let mut row = Vec::new();
            for vendor in Vendor::ALL {
                row.push(attempt(task, vendor, when, &workspace, &router).await);
            }
            runs.push(row);
        }
        registry.close().await;
    }

    story.step(
        "Before: every tool in every request",
        "Three of the formats limit the number of tools. To keep to that limit, s19 drops some.",
    );
    story.show("bytes in the first request", first_requests(&before));
    let refusal = before[2].iter().find_map(|run| run.as_ref().err());
    story.show("why", refusal.context("some format should have refused 1,000 tools")?);

    story.step("After: search, then call", "No tool is dropped, since no request holds many.");
    story.show("bytes in the first request", first_requests(&after));
    grid(&after).draw("ok");
    ensure!(after.iter().flatten().all(Result::is_ok), "a task failed with tool search on");
    for (hundred, thousand) in after[1].iter().zip(&after[2]) {
        let (hundred, thousand) = (total(sent(hundred)?), total(sent(thousand)?));
        ensure!(thousand <= 2 * hundred, "1,000 tools cost {thousand} bytes, and 100 {hundred}");
    }

    story.step(
        "The price",
        "One more request, and a list of tools that changes, which spoils the vendor's cache. \
         With few tools, searching costs more than it saves. That is why the default is auto.",
    );
    let mut table = "tools  search  requests  changes of list  bytes in all".to_owned();
    for (row, (count, ..)) in TASKS.iter().enumerate() {
        for (search, runs) in [("off", &before), ("on", &after)] {
            let sent = sent(&runs[row][0])?;
            let changes = sent.windows(2).filter(|pair| pair[0].tools != pair[1].tools).count();
            let (requests, bytes) = (sent.len(), total(sent));
            table +=
                &format!("\n{count:>5}  {search:6}  {requests:>8}  {changes:>15}  {bytes:>12}");
        }
    }
    story.show("the whole task, in Anthropic's format", table);
    let (off, on) = (total(sent(&before[0][0])?), total(sent(&after[0][0])?));
    ensure!(on > off, "with ten tools, a search should cost more than it saves");
    Ok(())
}

async fn attempt(
    (_, query, tool): (usize, &str, &str),
    vendor: Vendor,
    when: When,
    workspace: &Workspace,
    router: &Arc<Router>,
) -> Run {
    let _quiet = terminal::quietly();
    let mut script = Script::new().strict();
    if when == When::On {
        script = script.call("find_tools", json!({"query": query}));
    }
    let script = script.call(tool, json!({"id": "A-17"})).say("{{last}}");

    let sent = Arc::new(Mutex::new(Vec::new()));
    let log = sent.clone();
    let listener: Listener = Arc::new(move |progress| {
        if let Progress::Sent(body) = progress {
            let sent = Sent { bytes: body.to_string().len(), tools: body["tools"].clone() };
            log.lock().unwrap_or_else(PoisonError::into_inner).push(sent);
        }
    });

    let policy = Policy::new(workspace, Mode::Bypass);
    let search = Search::new(router.clone(), policy.clone(), when);
    let model = search.shortlist(models::scripted(vendor, script, listener));
    if when == When::On {
        router.set_max_tools(model.max_tools()).await;
    }
    let agent = Agent::new(model, Batch::new(Gate::new(policy, search, Nobody)));

    let mut history = vec![Message::User("Call off A-17.".into())];
    let answer = agent.run(&mut history, &CancellationToken::new()).await?;
    let ran = answer.strip_prefix("Done: ").and_then(|rest| rest.strip_suffix(" A-17."));
    ensure!(ran.is_some_and(|ran| tool.ends_with(ran)), "the answer was {answer:?}");
    Ok(sent.lock().unwrap_or_else(PoisonError::into_inner).clone())
}

/// As many of the servers as make `count` tools.
fn with_tools(servers: &[ServerEntry], count: usize) -> Vec<ServerEntry> {
    let mut servers = servers[..count.div_ceil(100)].to_vec();
    if let Ok(Launch::Stdio(launch)) = &mut servers[0].launch {
        launch.args.extend(["--tools".into(), count.min(100).to_string()]);
    }
    servers
}

fn first_requests(runs: &[Vec<Run>]) -> String {
    let mut table = "tools".to_owned();
    table.extend(Vendor::ALL.map(|vendor| format!("{:>18}", vendor.name())));
    for ((count, ..), runs) in TASKS.iter().zip(runs) {
        table += &format!("\n{count:>5}");
        for run in runs {
            let cell = run.as_ref().map_or("refused".into(), |sent| sent[0].bytes.to_string());
            table += &format!("{cell:>18}");
        }
    }
    table
}

fn grid(runs: &[Vec<Run>]) -> Grid {
    let cell = |run: &Run| match run {
        Ok(_) => Cell::Passed,
        Err(error) => Cell::Failed(error.root_cause().to_string()),
    };
    let row = |((count, ..), runs): ((usize, _, _), &Vec<Run>)| {
        (format!("{count} tools"), runs.iter().map(cell).collect())
    };
    Grid {
        title: "Does the task get done?".into(),
        columns: Vendor::ALL.iter().map(|vendor| vendor.name().into()).collect(),
        rows: TASKS.into_iter().zip(runs).map(row).collect(),
    }
}

fn sent(run: &Run) -> Result<&[Sent]> {
    run.as_deref().ok().context("a task that is measured has failed")
}

fn total(sent: &[Sent]) -> usize {
    sent.iter().map(|request| request.bytes).sum()
}
