use insta::assert_snapshot;
use models::{Script, Vendor};
use s01_loop::payoff::{self, Payoff, Probe};
use s01_loop::{ReadFile, Workspace};
use serde_json::json;
use terminal::{Cell, Scratch};

#[tokio::test]
async fn the_payoff_fails_for_a_broken_model_or_a_wrong_value() {
    let scratch = Scratch::with_files(&[("notes.txt", "pelican-42")]).unwrap();
    let read = |expected| Probe::new("read_file", json!({"path": "notes.txt"}), expected);
    let probes = vec![read("pelican-42"), read("heron-7"), read("").skip(Some("not here".into()))];
    // This model gives the right answer, but without asking for the tool.
    let guesser =
        |_| models::scripted(Vendor::OpenAi, Script::new().say("pelican-42"), models::silent());
    let roster = Payoff::new(&[Vendor::Gemini], probes).model("guesser", guesser);

    let toolbox = ReadFile(Workspace::confined(scratch.path()).unwrap());
    let grid = roster.drive("", scratch.path(), toolbox).await;

    let mut text = String::new();
    for (row, (_, cells)) in grid.rows.iter().enumerate() {
        for (model, cell) in grid.columns.iter().zip(cells) {
            text += &match cell {
                Cell::Passed => format!("probe {row}, {model}: passed\n"),
                Cell::Failed(why) => format!("probe {row}, {model}: failed: {why}\n"),
                Cell::Skipped(why) => format!("probe {row}, {model}: skipped: {why}\n"),
            };
        }
    }
    assert_snapshot!(format!("{text}\nerror: {}", payoff::show(&grid).unwrap_err()));
}
