//! The demo: what the binary does when it is given no command.

use std::path::Path;

use anyhow::{Context, Result};
use config::ServerEntry;
use models::Script;
use s01_loop::{Toolbox, Workspace, commands::perform};
use s02_tools::{Batch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Registry, Router, Timeouts, load_config, variables};
use serde_json::json;
use terminal::{Scratch, Story};
use write_a_server::Check;
use write_a_server::checkup::Report;

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let story = Story::begin(
        "Write a server",
        "The other end of the pipe. The model is scripted. The server is a real child process.",
    );
    let project = Project::new(exe)?;

    story.step(
        "A model uses it",
        "Its first title would lead out of the folder. The error is written for the model, which \
         can try again.",
    );
    let note = |title| json!({"title": title, "text": "Steep for 2 minutes at 80 °C."});
    let script = Script::new()
        .call("mcp__notes__add_note", note("../tea/green"))
        .call("mcp__notes__add_note", note("Green tea"))
        .call("mcp__notes__search_notes", json!({"text": "steep"}))
        .say("{{2}}");
    let (registry, toolbox) = project.our_host(project.server("notes")?).await?;
    perform(script, toolbox, "Remember how to make green tea.").await?;
    registry.close().await;

    story.step(
        "Its author checks it",
        "This copy has a planted bug. Our host does not notice, and its model gets an answer. \
         Other hosts fail the call.",
    );
    terminal::print(format!("\n{}\n", project.check("wrong-output").await?));
    story.end("See every planted bug found: cargo run -p write-a-server -- payoff");
    Ok(())
}

/// A folder in which the server can be started, with any of its bugs or with none.
pub(crate) struct Project {
    scratch: Scratch,
    servers: Vec<ServerEntry>,
}

impl Project {
    pub(crate) fn new(exe: &Path) -> Result<Self> {
        let scratch = Scratch::with_files(&[("bugs.json", include_str!("../bugs.json"))])?;
        let servers =
            load_config(&scratch.path().join("bugs.json"), &variables(scratch.path(), exe))?;
        Ok(Self { scratch, servers })
    }

    pub(crate) fn path(&self) -> &Path {
        self.scratch.path()
    }

    pub(crate) fn server(&self, name: &str) -> Result<ServerEntry> {
        let found = self.servers.iter().find(|entry| entry.name == name);
        found.cloned().with_context(|| format!("bugs.json has no `{name}`"))
    }

    pub(crate) async fn our_host(
        &self,
        entry: ServerEntry,
    ) -> Result<(Registry, impl Toolbox + use<>)> {
        let policy = self.policy(&entry.name)?;
        let registry = Registry::start(&[entry], Timeouts::default()).await;
        let router = Router::new(Pool::default(), registry.clients()).await;
        Ok((registry, Batch::new(Gate::new(policy, router, Nobody))))
    }

    /// `check NAME search_notes '{"text": "tea"}'`
    pub(crate) async fn check(&self, name: &str) -> Result<Report> {
        let policy = self.policy(name)?;
        let gate = |router| Gate::new(policy, router, Nobody);
        let check = Check::calling(name, "search_notes", json!({"text": "tea"}));
        Ok(check.examine(&self.servers, Timeouts::default(), gate).await?.0)
    }

    fn policy(&self, server: &str) -> Result<Policy> {
        Policy::new(&Workspace::open(self.path())?, Mode::Default).allow(&format!("mcp__{server}"))
    }
}
