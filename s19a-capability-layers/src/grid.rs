//! This chapter's payoff: s19's grid, once over each transport.

use std::path::Path;

use anyhow::{Result, ensure};
use models::Vendor;
use s01_loop::payoff::{self, Payoff};
use s02_tools::Batch;
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::roster;
use s19a_capability_layers::{Host, Setup};
use serde_json::{Map, json};
use servers::{Toolset, file_tools, text_tools};
use terminal::{Cell, Grid, Scratch, Story};
use web_servers::Site;

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let story = Story::begin(
        "s19a payoff: the same grid, over each transport",
        "The adapters, the tools and the checks are those of s19. Only the two entries in the \
         config differ from one grid to the next. The models are scripted.",
    );
    let (roster, mut grids) = (Payoff::new(&Vendor::ROSTER, roster::probes()), Vec::new());
    for (transport, text) in [
        ("stdio", "Each server is a child process."),
        ("http", "Each server is at a URL on loopback, and speaks Streamable HTTP."),
        ("sse", "The same, over the older HTTP+SSE: the transport that this chapter wrote."),
    ] {
        story.step(transport, text);
        grids.push(drive(&roster, transport, exe).await?);
        payoff::show(&grids[grids.len() - 1])?;
    }

    let cells = grids.iter().flat_map(|grid| &grid.rows).flat_map(|(_, cells)| cells);
    let passed = cells.filter(|cell| matches!(cell, Cell::Passed)).count();
    let (models, tools, transports) = (grids[0].columns.len(), grids[0].rows.len(), grids.len());
    story.end(format!(
        "{passed} combinations work, from {} pieces: {models} model adapters + {tools} tools + \
         {transports} transports.",
        models + tools + transports
    ));
    Ok(())
}

/// Builds a whole host whose servers use `transport`, and drives the roster through it.
async fn drive(roster: &Payoff, transport: &str, exe: &Path) -> Result<Grid> {
    let (project, home) = (Scratch::with_files(&[])?, Scratch::with_files(&[])?);
    let setup = Setup::new(project.path(), home.path(), exe)?;
    let mut policy = Policy::new(&setup.workspace, Mode::Default);

    let (mut entries, mut sites) = (Map::new(), Vec::new());
    for (name, pool) in [("files", file_tools(project.path())?), ("text", text_tools()?)] {
        policy = policy.allow(&format!("mcp__{name}"))?;
        let server = move || Toolset::new(name, pool.clone());
        let site = match transport {
            "http" => Some(Site::streamable(server).start().await?),
            "sse" => Some(Site::sse(server).start().await?),
            _ => None,
        };
        let entry = match &site {
            Some(site) => json!({"type": transport, "url": site.url()}),
            None => json!({"command": "${AGENT_EXE}", "args": ["serve", name]}),
        };
        entries.insert(name.into(), entry);
        sites.push(site);
    }
    std::fs::write(home.path().join("mcp.json"), json!({"mcpServers": entries}).to_string())?;

    let host = Host::new(setup).await?;
    ensure!(host.servers().iter().all(|server| server.entry().transport() == Some(transport)));
    host.start().await;
    let toolbox = Batch::new(Gate::new(policy, host.router(), Nobody));
    let title = format!("Every model, with every tool, over {transport}");
    let grid = roster.drive(&title, project.path(), toolbox).await;
    host.close().await;
    Ok(grid)
}
