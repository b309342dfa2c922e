//! The demo: what the binary does when it is given no command.

use anyhow::Result;
use models::Script;
use s01_loop::{ReadFile, Workspace, commands::perform, transcript};
use serde_json::json;
use terminal::{Scratch, Story};

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[
        ("project/notes.txt", "The release is called pelican-42."),
        ("diary.txt", "Not for the model."),
    ])?;
    let workspace = Workspace::confined(&scratch.path().join("project"))?;
    let tools = || ReadFile(workspace.clone());

    let story = Story::begin(
        "s01: the loop",
        "Ask the model, run the tools it asks for, append the results, repeat. \
         The model here is scripted, so you need no key. The tool and the files are real.",
    );

    story.step(
        "The model asks, the host acts",
        "A model cannot open a file. It can only say that it would like one opened.",
    );
    let script =
        Script::new().call("read_file", json!({"path": "notes.txt"})).say("notes.txt says: {{1}}");
    let history = perform(script, tools(), "What is the release called?").await?;

    story.step(
        "The history is all the memory there is",
        "That took two requests. The first carried message 0. The second carried 0, 1 and 2, \
         because the model keeps nothing between them.",
    );
    story.show("history", transcript(&history));

    story.step(
        "A failure is a result",
        "The model guesses a name wrongly. The loop does not stop: the error goes back to the \
         model, which tries again.",
    );
    let script = Script::new()
        .call("read_file", json!({"path": "notes.md"}))
        .call("read_file", json!({"path": "notes.txt"}))
        .say("Found it at the second try: {{2}}");
    perform(script, tools(), "Read me the notes.").await?;

    story.step(
        "Asking is not getting",
        "There is a diary in the folder above the workspace. The host decides what is read.",
    );
    let script = Script::new()
        .call("read_file", json!({"path": "../diary.txt"}))
        .say("I could not read it: {{1}}");
    perform(script, tools(), "What is in the diary?").await?;

    story.end("Now be the model yourself: cargo run -p s01-loop -- chat --model you");
    Ok(())
}
