//! The demo: what the binary does when it is given no command.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use models::Script;
use s01_loop::{Workspace, commands::perform};
use s02_tools::{Batch, native_tools};
use s07_permissions::{Answer, Approver, Gate, Mode, Nobody, Policy, Question};
use serde_json::json;
use terminal::{Scratch, Story};

pub(crate) async fn run() -> Result<()> {
    let scratch = Scratch::with_files(&[
        ("notes.txt", "The release is called pelican-42."),
        ("client.conf", "host = localhost\nport = 9090\n"),
        (".env", "PASSWORD=swordfish"),
    ])?;
    let workspace = Workspace::open(scratch.path())?;
    let policy = Policy::new(&workspace, Mode::Default)
        .deny("Read(.env)")?
        .deny("Bash(rm *)")?
        .allow("Bash(echo *)")?;
    let gated = |policy| Batch::new(Gate::new(policy, native_tools(&workspace), Nobody));

    let story = Arc::new(Story::begin(
        "s07: permissions",
        "The same loop and the same pool, with a gate between them. \
         The model is scripted. The gate, the tools, the files and the shell are real.",
    ));
    story.show("the rules", "deny   Read(.env)\ndeny   Bash(rm *)\nallow  Bash(echo *)");

    story.step(
        "Allow and deny",
        "Reading inside the workspace needs no rule, but a deny rule comes first. \
         A refusal is a result like any other, so the loop goes on.",
    );
    let script = Script::new()
        .call("read_file", json!({"path": "notes.txt"}))
        .call("read_file", json!({"path": ".env"}))
        .say("{{1}} I could not look up the password.");
    perform(script, gated(policy.clone()), "What is the release called, and what is the password?")
        .await?;

    story.step(
        "Every command in a line",
        "Both lines start with echo, which is allowed. The gate finds the rm in the first. \
         In the second it finds a write, and nobody is there to say yes.",
    );
    let script = Script::new()
        .call("bash", json!({"command": "echo Tidied $(/bin/rm notes.txt)"}))
        .call("bash", json!({"command": "echo > notes.txt"}))
        .call("read_file", json!({"path": "notes.txt"}))
        .say("I could not tidy up. The note still says: {{3}}");
    perform(script, gated(policy.clone()), "Tidy up.").await?;

    story.step(
        "Ask",
        "No rule mentions client.conf, so the gate asks. The demo answers \"always\" for you. \
         That adds one narrow rule, and the second edit runs unasked.",
    );
    let script = Script::new()
        .call("edit_file", json!({"path": "client.conf", "old_text": "9090", "new_text": "8080"}))
        .call(
            "edit_file",
            json!({"path": "client.conf", "old_text": "localhost", "new_text": "db"}),
        )
        .say("{{2}}");
    let gate = Gate::new(policy, native_tools(&workspace), SaysAlways(story.clone()));
    perform(script, Batch::new(gate), "Point the client at db:8080.").await?;

    story.step(
        "The model cannot rewrite the rules",
        "Now in bypass mode, where nearly everything runs. The agent's own settings still ask.",
    );
    let settings = json!({"permissions": {"allow": ["Bash"]}}).to_string();
    let script = Script::new()
        .call("write_file", json!({"path": ".agent/settings.json", "content": settings}))
        .say("That write ended in an {{1.status}}, so the rules are as they were.");
    perform(script, gated(Policy::new(&workspace, Mode::Bypass)), "Stop asking me.").await?;

    story.end("See one rule hold for every model and tool: cargo run -p s07-permissions -- payoff");
    Ok(())
}

/// Shows the question that you would be asked, and answers it, so that the demo needs no terminal.
struct SaysAlways(Arc<Story>);

#[async_trait]
impl Approver for SaysAlways {
    async fn approve(&self, question: &Question) -> Answer {
        let choices = format!("once / always, as {} / no", question.rules.join(", "));
        self.0.show("the gate asks", format!("{}\n\n{choices}", question.details));
        Answer::Always
    }
}
