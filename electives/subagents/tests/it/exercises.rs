//! Checkpoints that only the exercises need. They leave the wording free.

use insta::assert_snapshot;
use models::{FailureKind, Script};
use serde_json::json;

use crate::{Rig, plays, writer};

#[tokio::test]
async fn a_child_starts_afresh_and_only_its_answer_returns() {
    let rig = Rig::new(&[], |_| {
        let read = Script::new().call("read_file", json!({"path": "a.txt"}));
        plays(read.say("Asked `{{prompt}}`, I read with the status {{1.status}}."))
    })
    .await;
    let silent = Rig::new(&[], |_| plays(Script::new().say(" "))).await;
    let broken = Rig::new(&[], |_| plays(Script::new().fail(FailureKind::Refused))).await;
    let mut table = String::new();
    for prompt in ["one", "two"] {
        let output = rig.run("Explore", prompt).await;
        table += &format!("{}: {}\n", output.status, output.text());
    }
    table += &format!("a child with no words: {}\n", silent.run("Explore", "go").await.status);
    table += &format!("a child that fails:    {}\n", broken.run("Explore", "go").await.status);
    assert_snapshot!(table);
}

#[tokio::test]
async fn a_child_that_did_not_finish_is_an_error() {
    let rig = Rig::new(&[("hasty", "maxTurns: 2"), ("patient", "maxTurns: 3")], |_| {
        let look = |script: Script| {
            script.say("Now I look.").and_call("read_file", json!({"path": "a.txt"}))
        };
        plays(look(look(Script::new())).say("Done."))
    })
    .await;
    let mut table = String::new();
    for agent in ["patient", "hasty"] {
        let output = rig.run(agent, "go").await;
        let says_why = output.text().contains("ran out of turns");
        table +=
            &format!("{agent:8} {:6} says that it ran out of turns: {says_why}\n", output.status);
    }
    assert_snapshot!(table);
}

#[tokio::test]
async fn a_tool_that_is_taken_away_cannot_be_called() {
    let agents =
        [("writer", "tools: Write"), ("runner", "tools: Bash"), ("most", "disallowedTools: Write")];
    let rig = Rig::new(&agents, |_| writer()).await;
    let mut table = String::new();
    for (agent, keys) in agents {
        rig.run(agent, agent).await;
        table += &format!("{keys:24} wrote a file: {}\n", rig.has(agent));
    }
    assert_snapshot!(table);
}
