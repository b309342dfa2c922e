//! The demo: what the binary does when it is given no command.

use anyhow::Result;
use models::Script;
use s01_loop::{Workspace, commands::perform};
use s02_tools::{Batch, Dispatch, commands::table, native_tools};
use serde_json::json;
use terminal::{Scratch, Story};

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[
        ("server.conf", "port = 8080"),
        ("client.conf", "port = 9090"),
        ("notes.txt", "The release is called pelican-42."),
    ])?;
    let pool = native_tools(&Workspace::confined(scratch.path())?);
    let tools = || Batch::new(pool.clone());

    let story = Story::begin(
        "s02: tools",
        "Four tools of one shape, in one pool, under the same loop. \
         The model is scripted. The tools, the files and the shell are real.",
    );

    story.step("The pool", "The model sees a name, a description and a schema for each tool.");
    story.show("tools", table(&pool.list().await));

    story.step(
        "Several calls in one turn",
        "The two reads change nothing, so they run side by side. In the next turn the read \
         waits for the edit, and so it sees the new text.",
    );
    let script = Script::new()
        .call("read_file", json!({"path": "server.conf"}))
        .and_call("read_file", json!({"path": "client.conf"}))
        .call("edit_file", json!({"path": "client.conf", "old_text": "9090", "new_text": "8080"}))
        .and_call("read_file", json!({"path": "client.conf"}))
        .say("The client had {{2}}. Now it has {{4}}, like the server.");
    perform(script, tools(), "Why can the client not connect? Mend it.").await?;

    story.step(
        "Mistakes that the model can mend",
        "It invents a tool, and then an argument. Each error says what would have worked.",
    );
    let script = Script::new()
        .call("create_file", json!({"path": "docs/todo.txt"}))
        .call("write_file", json!({"path": "docs/todo.txt", "text": "Ship it."}))
        .call("write_file", json!({"path": "docs/todo.txt", "content": "Ship it."}))
        .say("{{3}}");
    perform(script, tools(), "Start a to-do list.").await?;

    story.step("Nobody asks you", "Whatever the model asks for is run. Here, that loses a file.");
    match process::find_bash() {
        Ok(_) => {
            let script = Script::new()
                .call("bash", json!({"command": "rm notes.txt && echo *"}))
                .say("Tidied. What is left: {{1}}");
            perform(script, tools(), "Tidy up.").await?;
        }
        Err(error) => story.say(format!("This step is skipped: {error:#}")),
    }

    story.end("See what the shared shape saves: cargo run -p s02-tools -- payoff");
    Ok(())
}
