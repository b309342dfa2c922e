//! This chapter's payoff: a tool is written once, for every model and every host.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use config::ServerEntry;
use models::{Message, Script, Vendor};
use s01_loop::payoff::{self, Payoff, Probe};
use s01_loop::{Toolbox, Workspace, commands::perform};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Plugin, Registry, Router, Timeouts, roster, variables};
use serde_json::{Value, json};
use terminal::{Cell, Grid, Scratch, Story};

use crate::{copies, second_host::SecondHost};

const CALENDAR: &str = include_str!("../plugins/calendar/.claude-plugin/plugin.json");
const QUESTION: &str = "How long was February 2024?";
const DAYS_BETWEEN: &str = "mcp__calendar__days_between";

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let story = Story::begin(
        "s19 payoff: M + N, across programs",
        "Each cell is a whole run, from a model's adapter to a server's process and back again. \
         The value that reaches the model is checked. The models are scripted.",
    );
    let scratch = Scratch::with_files(&[
        ("bundled/.claude-plugin/plugin.json", roster::MANIFEST),
        ("calendar/.claude-plugin/plugin.json", CALENDAR),
        ("project/notes.txt", ""),
    ])?;
    let project = &scratch.path().join("project");
    let plugin = |name| Plugin::load(&scratch.path().join(name), &variables(project, exe));
    let (mut servers, mut probes) = (plugin("bundled")?.servers, roster::probes());

    story.step(
        "Before: a copy in each host",
        "Two hosts each have their own days_between. Both once forgot leap years, and one was mended.",
    );
    let ours = answer("days_between", copies::IN_OUR_HOST).await?;
    let theirs = answer("days_between", copies::IN_THE_SECOND_HOST).await?;
    story.show(QUESTION, format!("our host:         {ours}\nthe second host:  {theirs}"));
    ensure!(ours != theirs, "the two copies should disagree");

    story.step(
        "Three models, ten tools",
        "The tools move to servers, which know of no model and no host.",
    );
    payoff::show(
        &in_our_host(&Payoff::new(&Vendor::ROSTER, probes.clone()), &servers, project).await?,
    )?;

    story.step(
        "One more of each",
        "The new tool costs the host this manifest and no code. The new model costs one adapter.",
    );
    story.show("plugin.json", CALENDAR.trim_end());
    servers.extend(plugin("calendar")?.servers);
    probes.push(Probe::new(DAYS_BETWEEN, february(), "29 days"));
    payoff::show(
        &in_our_host(&Payoff::new(&Vendor::ALL, probes.clone()), &servers, project).await?,
    )?;

    story.step(
        "After: the same servers, under the second host",
        "It shares none of our tool code, and speaks the older era of MCP. No server has changed. \
         There is one days_between now, so there is one place to mend it.",
    );
    let theirs = answer(DAYS_BETWEEN, SecondHost::start(&servers)?).await?;
    story.show(QUESTION, format!("the second host:  {theirs}"));
    let roster = Payoff::new(&[Vendor::OpenAi], probes);
    let ours = in_our_host(&roster, &servers, project).await?;
    show_hosts(ours, roster.drive("", project, SecondHost::start(&servers)?).await)
}

fn february() -> Value {
    json!({"from": "2024-02-01", "to": "2024-03-01"})
}

/// What a model answers to the question, when it has these tools.
async fn answer(tool: &str, toolbox: impl Toolbox + 'static) -> Result<String> {
    let _quiet = terminal::quietly();
    let history =
        perform(Script::new().call(tool, february()).say("{{1}}"), toolbox, QUESTION).await?;
    match history.last() {
        Some(Message::Assistant(reply)) => Ok(reply.text.clone()),
        _ => bail!("the model gave no answer"),
    }
}

/// Builds a whole host for these servers, and drives the roster through it.
async fn in_our_host(roster: &Payoff, servers: &[ServerEntry], project: &Path) -> Result<Grid> {
    let mut policy = Policy::new(&Workspace::open(project)?, Mode::Default);
    for entry in servers {
        policy = policy.allow(&format!("mcp__{}", entry.name))?;
    }

    let registry = Registry::start(servers, Timeouts::default()).await;
    let router = Router::new(Pool::default(), registry.clients()).await;
    let toolbox = Batch::new(Gate::new(policy, router, Nobody));
    let grid = roster.drive("Every model, with every tool", project, toolbox).await;
    registry.close().await;
    Ok(grid)
}

/// Draws two grids of one column as one. Fails if any pair did.
fn show_hosts(mut grid: Grid, second: Grid) -> Result<()> {
    grid.title = "Every host, with every tool".into();
    grid.columns = vec!["our host".into(), "the second host".into()];
    for ((_, cells), (_, more)) in grid.rows.iter_mut().zip(second.rows) {
        cells.extend(more);
    }
    grid.draw("ok");

    let cells: Vec<_> = grid.rows.iter().flat_map(|(_, cells)| cells).collect();
    let passed = cells.iter().filter(|cell| matches!(cell, Cell::Passed)).count();
    let (pairs, hosts, tools) = (cells.len(), grid.columns.len(), grid.rows.len());
    terminal::print(format!(
        "   {passed} of {pairs} pairs work, from {} pieces: {hosts} clients + {tools} tools.",
        hosts + tools
    ));
    ensure!(passed == pairs, "{} of the pairs failed", pairs - passed);
    Ok(())
}
