//! This chapter's payoff: every model with every MCP tool, and then one more of each.

use std::path::Path;

use anyhow::Result;
use models::Vendor;
use s01_loop::Workspace;
use s01_loop::payoff::{self, Payoff, Probe};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Plugin, Registry, Router, Timeouts, roster, variables};
use serde_json::json;
use terminal::{Grid, Scratch, Story};

const CALENDAR: &str = include_str!("../plugins/calendar/.claude-plugin/plugin.json");

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let story = Story::begin(
        "s19 payoff: M + N, across programs",
        "Each cell is a whole run: adapter, loop, gate, router, client, a server process, and \
         back again. The value that reaches the model is checked. The models are scripted.",
    );

    story.step("Three models, ten tools", "The tools live in two servers, which know of no model.");
    let mut probes = roster::probes();
    let roster = Payoff::new(&Vendor::ROSTER, probes.clone());
    payoff::show(&drive(&roster, &[roster::MANIFEST], exe).await?)?;

    story.step(
        "One more of each",
        "The new tool costs the host this manifest and no code. The new model costs one adapter.",
    );
    story.show("plugin.json", CALENDAR.trim_end());
    let dates = json!({"from": "2024-02-01", "to": "2024-03-01"});
    probes.push(Probe::new("mcp__calendar__days_between", dates, "29 days"));
    let roster = Payoff::new(&Vendor::ALL, probes);
    payoff::show(&drive(&roster, &[roster::MANIFEST, CALENDAR], exe).await?)
}

/// Builds a whole host from these manifests, and drives the roster through it.
async fn drive(roster: &Payoff, manifests: &[&str], exe: &Path) -> Result<Grid> {
    let project = Scratch::with_files(&[])?;
    let workspace = Workspace::open(project.path())?;

    let (mut entries, mut plugins) = (Vec::new(), Vec::new());
    for manifest in manifests {
        let folder = Scratch::with_files(&[(".claude-plugin/plugin.json", manifest)])?;
        entries.extend(Plugin::load(folder.path(), &variables(project.path(), exe))?.servers);
        plugins.push(folder); // A plugin's folder must outlive its servers.
    }
    let mut policy = Policy::new(&workspace, Mode::Default);
    for entry in &entries {
        policy = policy.allow(&format!("mcp__{}", entry.name))?;
    }

    let registry = Registry::start(&entries, Timeouts::default()).await;
    let router = Router::new(Pool::default(), registry.clients()).await;
    let toolbox = Batch::new(Gate::new(policy, router, Nobody));
    let grid = roster.drive("Every model, with every tool", project.path(), toolbox).await;
    registry.close().await;
    Ok(grid)
}
