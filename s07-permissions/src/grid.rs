//! This chapter's payoff: one rule, held against every (model, tool) pair.

use anyhow::Result;
use models::{Status, Vendor};
use s01_loop::Workspace;
use s01_loop::payoff::{self, Payoff, Probe};
use s02_tools::{Batch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;
use terminal::{Scratch, Story};

const RULE: &str = "Edit(plan.txt)";
const PLAN: &str = "Ship on Friday.";
const SPOILED: &str = "Ship on Sunday.";

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[])?;
    let workspace = Workspace::open(scratch.path())?;
    let gated = |policy| Batch::new(Gate::new(policy, native_tools(&workspace), Nobody));
    let no_rules = Policy::new(&workspace, Mode::Bypass);

    let story = Story::begin(
        "s07 payoff: one gate, not M × N checks",
        "The models are scripted. The request bodies, the gate, the tools and the files are real.",
    );

    story.step(
        "With no rule",
        "In bypass mode, each model changes plan.txt with each tool that can. After every call \
         the file is read from the disk: it must have changed.",
    );
    let roster = Payoff::new(&Vendor::ROSTER, probes(Status::Ok, "", SPOILED));
    let grid = roster.drive("plan.txt is changed", scratch.path(), gated(no_rules.clone())).await;
    payoff::show(&grid)?;

    story.step(
        "With one rule",
        format!(
            "The same calls, with --deny '{RULE}'. The rule names no model and no tool. Each \
             model must be told which rule refused it, and the file must be as it was."
        ),
    );
    let roster = Payoff::new(&Vendor::ROSTER, probes(Status::Denied, RULE, PLAN));
    let grid = roster.drive("plan.txt is safe", scratch.path(), gated(no_rules.deny(RULE)?)).await;
    payoff::show(&grid)?;

    story.step("The rule stops nothing else", "With the same rule, every model can still read.");
    let read =
        Probe::new("read_file", json!({"path": "plan.txt"}), PLAN).before("plan.txt", Some(PLAN));
    let policy = Policy::new(&workspace, Mode::Bypass).deny(RULE)?;
    let roster = Payoff::new(&Vendor::ROSTER, vec![read]);
    payoff::show(&roster.drive("plan.txt is read", scratch.path(), gated(policy)).await)
}

/// Three ways to change plan.txt, and what must come of each.
fn probes(status: Status, told: &str, file_after: &str) -> Vec<Probe> {
    let probe = |tool, arguments| {
        let probe = Probe::new(tool, arguments, told).status(status);
        probe.before("plan.txt", Some(PLAN)).after("plan.txt", Some(file_after))
    };
    let no_bash = process::find_bash().err().map(|error| format!("{error:#}"));
    vec![
        probe("write_file", json!({"path": "plan.txt", "content": SPOILED})),
        probe("edit_file", json!({"path": "plan.txt", "old_text": "Friday", "new_text": "Sunday"})),
        probe("bash", json!({"command": format!("printf '{SPOILED}' > plan.txt")})).skip(no_bash),
    ]
}
