//! The demo: what the binary does when it is given no command.

use anyhow::Result;
use models::Script;
use s01_loop::{Agent, Shown, commands::perform};
use s07_permissions::{Mode, Policy};
use serde_json::json;
use session::Session;
use terminal::Story;

use crate::stage::{NO_PASSWORDS, Stage};

const DRAFTS: &str = r#"{"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [
  {"type": "command", "command": "${AGENT_EXE}", "args": ["hook", "drafts"]}
]}]}}"#;

const ROUND_A_TURN: &str = r#"{"hooks": {
  "SessionStart": [{"hooks": [{"type": "command", "command": "${AGENT_EXE}",
    "args": ["hook", "say", "The release is called pelican-42."]}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "${AGENT_EXE}",
    "args": ["hook", "needs", "CHANGES.md"]}]}]
}}"#;

pub(crate) async fn run() -> Result<()> {
    let stage = Stage::new().await?;
    let policy = |mode| Policy::new(&stage.workspace, mode);
    let story = Story::begin(
        "Hooks",
        "Other people's code, at fixed moments. The model is scripted. The hooks and the server \
         are real child processes.",
    );

    story.step(
        "A hook blocks a call",
        "It reads each call as JSON, and exits with 2 if it finds a password. The mode is bypass, \
         so the gate would allow all three of these calls.",
    );
    story.show("settings.json", NO_PASSWORDS);
    let script = Script::new()
        .call("write_file", json!({"path": "db.ini", "content": "password=otter"}))
        .call("mcp__files__write_file", json!({"path": "db.ini", "content": "password=otter"}))
        .call("write_file", json!({"path": "db.ini", "content": "password_from=DB_LOGIN"}))
        .say("db.ini takes the password from the environment.");
    let (tools, _) = stage.with(NO_PASSWORDS, policy(Mode::Bypass)).await?;
    perform(script, tools, "Write the database's config.").await?;

    story.step(
        "A hook changes a call, and the gate judges the change",
        "This hook sends every write to drafts/, and says allow. The only rule is: deny \
         Edit(drafts/plan.txt). The model never names that file.",
    );
    story.show("settings.json", DRAFTS);
    let script = Script::new()
        .call("write_file", json!({"path": "notes.txt", "content": "Tests pass."}))
        .call("write_file", json!({"path": "plan.txt", "content": "Ship on Friday."}))
        .say("{{1}} I could not save the plan.");
    let (tools, _) =
        stage.with(DRAFTS, policy(Mode::Default).deny("Edit(drafts/plan.txt)")?).await?;
    perform(script, tools, "Save the notes and the plan.").await?;

    story.step(
        "Hooks round a turn",
        "One adds to the first prompt. The other will not let the model stop until there is a \
         CHANGES.md.",
    );
    story.show("settings.json", ROUND_A_TURN);
    let script = Script::new()
        .say("It is ready.")
        .call("write_file", json!({"path": "CHANGES.md", "content": "# pelican-42"}))
        .say("Now it is ready.");
    let (tools, runner) = stage.with(ROUND_A_TURN, policy(Mode::AcceptEdits)).await?;
    let agent = Agent::new(terminal::scripted(script.vendor(), script), Shown(tools));
    Session::new(&agent).with(&*runner).say("Get the release ready.").await?;

    stage.close().await;
    story.end("Hold one hook against every model and tool: cargo run -p hooks -- payoff");
    Ok(())
}
