//! The payoff: one server in every host, and planted bugs that `check` names.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use models::{Output, Status, ToolCall, Vendor};
use s01_loop::Toolbox;
use s01_loop::payoff::{self, Payoff, Probe};
use serde_json::json;
use terminal::{Cell, Grid, Story};
use tokio_util::sync::CancellationToken;
use write_a_server::checkup::Fault;

use crate::{bugs::Bug, demo::Project, strict_host::StrictHost};

pub(crate) async fn run() -> Result<()> {
    let exe = &std::env::current_exe()?;
    let story = Story::begin(
        "Write a server: the payoff",
        "The models are scripted. The servers are real child processes. The strict host is rmcp \
         as it comes, and mends nothing.",
    );
    let project = Project::new(exe)?;

    story.step("Before: it works on my host", "This server sends \"text\": 42.");
    let mut buggy = project.server("number-as-text")?;
    buggy.name = "mine".into(); // What the host mends now must not count towards the check below.
    let (registry, ours) = project.our_host(buggy.clone()).await?;
    let ours = search(ours).await;
    registry.close().await;
    let theirs = search(StrictHost::start(&buggy).await?).await;
    story.show(
        "The same call",
        format!(
            "our host:         {}\nthe strict host:  {}: {}",
            ours.status,
            theirs.status,
            theirs.text()
        ),
    );

    ensure!(!ours.is_error() && theirs.is_error(), "only the strict host should fail");

    story.step("Each planted bug", "A row passes if `check` names that fault, and no other.");
    find_the_bugs(&project).await?;

    story.step(
        "After: one server, for everyone",
        "Each cell is a whole run, and its value is checked.",
    );
    let (registry, ours) = project.our_host(project.server("notes")?).await?;
    let roster = Payoff::new(&Vendor::ALL, probes());
    let grid = roster.drive("Our host, in the era of 2026-07-28", project.path(), ours).await;
    registry.close().await;
    payoff::show(&grid)?;
    // It passes each schema on as it is, and Gemini wants a host to take `$schema` out.
    let roster = Payoff::new(&[Vendor::Anthropic, Vendor::OpenAi], probes());
    let theirs = StrictHost::start(&project.server("notes")?).await?;
    payoff::show(&roster.drive("The strict host, in the older era", project.path(), theirs).await)
}

fn probes() -> Vec<Probe> {
    let (file, text) = ("notes/Mint.md", Some("Six minutes."));
    let add = json!({"title": "Mint", "text": text});
    let found = r#"{"titles":["Mint"],"total":1,"skipped":[]}"#;
    vec![
        Probe::new("mcp__notes__add_note", add, "Saved `Mint`.")
            .before(file, None)
            .after(file, text),
        Probe::new("mcp__notes__read_note", json!({"title": "Mint"}), "Six minutes."),
        Probe::new("mcp__notes__search_notes", json!({"text": "six"}), found),
    ]
}

async fn search(host: impl Toolbox) -> Output {
    let _quiet = terminal::quietly();
    let name = "mcp__mine__search_notes".into();
    let call = ToolCall { id: "call_1".into(), name, arguments: json!({"text": "tea"}) };
    let mut results = host.run(&[call], &CancellationToken::new()).await;
    results.pop().map_or_else(|| Output::new(Status::Error, "No result."), |result| result.output)
}

async fn find_the_bugs(project: &Project) -> Result<()> {
    let named =
        |bug: &Bug| Some((bug.to_possible_value()?.get_name().to_owned(), Some(bug.fault())));
    let planted = Bug::value_variants().iter().filter_map(named);

    let mut rows = Vec::new();
    for (server, fault) in planted.chain([("notes".into(), None::<Fault>)]) {
        let _quiet = terminal::quietly();
        let report = project.check(&server).await?;
        let is_right = report.faults() == fault.as_slice();
        let cell = if is_right { Cell::Passed } else { Cell::Failed(report.to_string()) };
        rows.push((if fault.is_some() { server } else { "(no bug)".into() }, vec![cell]));
    }
    let wrong = rows.iter().filter(|(_, cells)| cells[..] != [Cell::Passed]).count();
    Grid { title: "serve notes --bug".into(), columns: vec!["check".into()], rows }.draw("right");
    ensure!(wrong == 0, "`check` was wrong about {wrong} of the servers");
    Ok(())
}
