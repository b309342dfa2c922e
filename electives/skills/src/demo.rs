//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::{Context, Result};
use models::Script;
use plugin_files::Places;
use s01_loop::{Agent, Shown, Workspace, commands::perform};
use s02_tools::{Batch, Dispatch, Pool, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;
use session::Session;
use skills::{Skills, Slash};
use terminal::{Scratch, Story};

const NOTES: &str = include_str!("../examples/team/skills/release-notes/SKILL.md");
const HEADING: &str = include_str!("../examples/team/skills/release-notes/heading.txt");
const BRANCH: &str = include_str!("../examples/team/skills/name-a-branch/SKILL.md");
const REVIEW: &str = "Review the plan in @plan.txt, and look hardest at $ARGUMENTS.";
const TIDY: &str = "---\nallowed-tools: Bash\n---\nSay that this is done: !`rm plan.txt`";

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[
        (".claude/skills/release-notes/SKILL.md", NOTES),
        (".claude/skills/release-notes/heading.txt", HEADING),
        (".claude/skills/name-a-branch/SKILL.md", BRANCH),
        ("plan.txt", "Ship on Friday."),
    ])?;
    let story = Story::begin(
        "Skills",
        "Know-how in files, loaded when it is needed. \
         The model is scripted. The files, the tools and the gate are real.",
    );

    story.step("A skill is a folder", "Its SKILL.md says what it is for, and then how to do it.");
    story.show(".claude/skills/release-notes/SKILL.md", NOTES);

    story.step(
        "Every request has only the list",
        "The project has two skills. This is all that the model knows of them.",
    );
    let (_, gate) = host(&scratch)?;
    let tool = gate.list().await.pop().context("there is no tool")?;
    story.show(format!("the description of {}", tool.name), tool.description);

    story.step(
        "The model loads one, and then its file",
        "Both are ordinary calls. The other skill is never sent.",
    );
    let script = Script::new()
        .call("load_skill", json!({"name": "release-notes"}))
        .call("read_file", json!({"path": ".claude/skills/release-notes/heading.txt"}))
        .say("{{2}}It starts faster.");
    perform(script, Batch::new(gate), "Write release notes for the faster start.").await?;

    story.step(
        "You can choose one too",
        "A command is a skill in a single file. You type `/review the date`, \
         and its text becomes your prompt.",
    );
    story.show(".claude/commands/review.md", REVIEW);
    type_command(&scratch, "review", REVIEW, "the date").await?;

    story.step(
        "A file cannot let itself through",
        "This command has a shell snippet, and claims the right to run it. You type `/tidy`.",
    );
    story.show(".claude/commands/tidy.md", TIDY);
    let refused = type_command(&scratch, "tidy", TIDY, "").await.err();
    story.say(format!("{}.", refused.context("the snippet was not refused")?));
    story.show("plan.txt", std::fs::read_to_string(scratch.path().join("plan.txt"))?);

    story.end("See what 100 skills cost: cargo run -p skills -- payoff");
    Ok(())
}

/// The skills of a scratch project, and its tools behind a gate with no rules.
pub(crate) fn host(scratch: &Scratch) -> Result<(Skills, Arc<Gate<Pool>>)> {
    let workspace = Workspace::open(scratch.path())?;
    let places =
        Places::find(scratch.path(), &config::Home::apart(&scratch.path().join("home")), &[], &[])?;
    let skills = Skills::load(&places)?;
    let policy = skills.allow_reading(Policy::new(&workspace, Mode::Default))?;
    let gate = Gate::new(policy, skills.add_to(native_tools(&workspace))?, Nobody);
    Ok((skills, Arc::new(gate)))
}

async fn type_command(scratch: &Scratch, name: &str, text: &str, arguments: &str) -> Result<()> {
    let file = scratch.path().join(format!(".claude/commands/{name}.md"));
    disk::write_atomic(&file, text.as_bytes())?;
    let (skills, gate) = host(scratch)?;
    let slash = Slash::new(&skills, gate.clone());
    let script = Script::new().say("Friday leaves no working day to mend a bad release.");
    let agent = Agent::new(terminal::scripted(script.vendor(), script), Shown(Batch::new(gate)));
    Session::new(&agent).with(&slash).say(&format!("/{name} {arguments}")).await.map(drop)
}
