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
    let one_rule = no_rules.clone().deny(RULE)?;
    let drive = async |title, probes, policy: &Policy| {
        // The gate would otherwise give its reason once for each cell.
        let _quiet = terminal::quietly();
        let roster = Payoff::new(&Vendor::ROSTER, probes);
        roster.drive(title, scratch.path(), gated(policy.clone())).await
    };

    let story = Story::begin(
        "s07 payoff: one gate, not M × N checks",
        "The models are scripted. The request bodies, the gate, the tools and the files are real.",
    );

    story.step(
        "With no rule",
        "In bypass mode, each model changes plan.txt with each tool that can. After every call \
         the file is read from the disk: it must have changed.",
    );
    payoff::show_as(
        "changed",
        &drive("plan.txt is changed", probes(Status::Ok, "", SPOILED), &no_rules).await,
    )?;

    story.step(
        "With one rule",
        format!(
            "The same calls, with --deny '{RULE}'. The rule names no model and no tool. Each \
             model must be told which rule refused it, and the file must be as it was."
        ),
    );
    payoff::show_as(
        "refused",
        &drive("plan.txt is safe", probes(Status::Denied, RULE, PLAN), &one_rule).await,
    )?;

    story.step("The rule stops nothing else", "With the same rule, every model can still read.");
    let read =
        Probe::new("read_file", json!({"path": "plan.txt"}), PLAN).before("plan.txt", Some(PLAN));
    payoff::show(&drive("plan.txt is read", vec![read], &one_rule).await)?;

    story.end("No adapter and no tool holds a check. Each call met the same gate.");
    Ok(())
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
