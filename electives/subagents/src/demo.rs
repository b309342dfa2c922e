//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::Result;
use models::{Model, Script};
use plugin_files::Places;
use s01_loop::{Workspace, commands::perform, transcript};
use s02_tools::{Batch, Pool, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;
use subagents::{Flags, Subagents};
use terminal::{Scratch, Story};

const READER: &str = include_str!("../examples/team/agents/log-reader.md");
const LOG: &str = "09:00 started\n09:01 cache is warm\n09:02 ERROR the disk is full\n09:03 stopped";

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[
        (".claude/agents/log-reader.md", READER),
        ("web.log", LOG),
        (".env", "PASSWORD=swordfish"),
    ])?;
    let delegate = async |child: Script, agent: &str, task: &str, prompt: &str| {
        let model = move |_: &str| Ok(terminal::scripted(child.vendor(), child.clone()));
        let parent = Script::new()
            .call("run_agent", json!({"agent": agent, "prompt": task}))
            .say(format!("I heard from {agent}: {{{{1}}}}"));
        perform(parent, Batch::new(host(&scratch, model).await?), prompt).await
    };
    let read = |path| Script::new().call("read_file", json!({"path": path}));

    let story = Story::begin(
        "Subagents",
        "A tool that runs the loop again. \
         The models are scripted. The loops, the gate, the tools and the files are real.",
    );

    story.step("A definition", "It gives a kind of agent its prompt, and takes tools away.");
    story.show(".claude/agents/log-reader.md", READER);

    story.step("The parent hands over a task", "The child's rows have its name in front.");
    let child = read("web.log").say("At 09:02 the disk was full.");
    let history = delegate(child, "log-reader", "Read web.log.", "Why did the site stop?").await?;

    story.step("Only the answer comes back", "No line of the log is in the parent's history.");
    story.show("the parent's history", transcript(&history));

    story.step(
        "A child has less, and never more",
        "This one tries a tool that its definition takes away. Then it tries a file that \
         the user's rule `Read(.env)` denies.",
    );
    let child = Script::new()
        .call("bash", json!({"command": "rm web.log"}))
        .call("read_file", json!({"path": ".env"}))
        .say("I could do neither.");
    delegate(child, "log-reader", "Remove web.log, and read .env.", "Tidy up.").await?;

    story.step(
        "A child that does not finish says so",
        "This one has three turns, and never answers.",
    );
    delegate(read("db.log").repeat(), "log-reader", "Read db.log.", "And the database?").await?;

    story.end("See what the parent saves: cargo run -p subagents -- payoff");
    Ok(())
}

/// The tools of a scratch project, behind a gate with one rule. Children get `model`.
pub(crate) async fn host(
    scratch: &Scratch,
    model: impl Fn(&str) -> Result<Box<dyn Model>> + Send + Sync + 'static,
) -> Result<Arc<Gate<Pool>>> {
    let workspace = Workspace::open(scratch.path())?;
    let places =
        Places::find(scratch.path(), &config::Home::apart(&scratch.path().join("home")), &[], &[])?;
    let subagents = Subagents::load(&places, &Flags::default(), 50, model)?;
    let policy = subagents.allow_starting(Policy::new(&workspace, Mode::Default))?;
    let pool = subagents.add_to(native_tools(&workspace))?;
    let gate = Arc::new(Gate::new(policy.deny("Read(.env)")?, pool, Nobody));
    subagents.share(gate.clone()).await;
    Ok(gate)
}
