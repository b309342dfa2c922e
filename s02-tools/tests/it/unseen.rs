use std::fs;

use models::{Message, Script, Vendor};
use s01_loop::{Agent, Conversation};
use s02_tools::Batch;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::Project;

const WROTE: &str = "Wrote 3 bytes to a.";

impl Project {
    /// Plays one turn, and returns the last result.
    async fn turn(&self, conversation: &mut Conversation, script: Script) -> String {
        let script = script.say("Done.").in_order();
        let model = models::scripted(Vendor::default(), script, models::silent());
        let agent = Agent::new(model, Batch::new(self.pool.clone()));
        conversation.take_turn(&agent, "Go.", &CancellationToken::new()).await.unwrap();
        match conversation.history() {
            [.., Message::Results(results), _] => results.last().unwrap().output.text(),
            _ => String::new(),
        }
    }

    fn a(&self) -> String {
        fs::read_to_string(self.scratch.path().join("a")).unwrap()
    }
}

fn new() -> Value {
    json!({"path": "a", "content": "new"})
}

fn read() -> Script {
    Script::new().call("read_file", json!({"path": "a"}))
}

fn write() -> Script {
    Script::new().call("write_file", new())
}

#[tokio::test]
async fn a_file_is_replaced_only_once_it_has_been_read_as_it_is() {
    let (project, talk) = (Project::new(&[("a", "one\n")]), &mut Conversation::new());
    assert_eq!(
        project.turn(talk, write()).await,
        "cannot write a: it exists, and you have not read it. Read it first, or change a part with edit_file"
    );
    project.turn(talk, read()).await;
    // Of the same size, and within the same tick of any clock.
    fs::write(project.scratch.path().join("a"), "two\n").unwrap();
    assert!(project.turn(talk, write()).await.contains("has changed since you read it"));
    assert_eq!(project.a(), "two\n");

    assert_eq!(project.turn(talk, read().call("write_file", new())).await, WROTE);
    assert_eq!(project.turn(talk, write()).await, WROTE, "it knows what it wrote");
    assert!(project.turn(&mut Conversation::new(), write()).await.contains("have not read it"));
}

#[tokio::test]
async fn a_read_in_the_same_reply_has_not_been_seen() {
    let project = Project::new(&[("a", "one\n")]);
    let told = project.turn(&mut Conversation::new(), read().and_call("write_file", new())).await;
    assert!(told.contains("have not read it"), "{told}");
}

#[tokio::test]
async fn pages_add_up_in_any_order() {
    let (project, talk) = (Project::new(&[("a", "1\n2\n3\n")]), &mut Conversation::new());
    let line = |offset| {
        let page = json!({"path": "./a", "offset": offset, "limit": 1});
        Script::new().call("read_file", page).call("write_file", new())
    };
    assert!(project.turn(talk, line(3)).await.contains("Read from offset 1"));
    assert!(project.turn(talk, line(1)).await.contains("Read from offset 2"));
    assert_eq!(project.turn(talk, line(2)).await, WROTE);
}

#[tokio::test]
async fn what_cannot_be_shown_cannot_be_replaced() {
    for contents in ["x".repeat(60_000), "\0\x01\x02\0\0\x03".into()] {
        let project = Project::new(&[("a", &contents)]);
        project.turn(&mut Conversation::new(), read().call("write_file", new())).await;
        assert_eq!(project.a(), contents);
    }
}

#[tokio::test]
async fn an_edit_keeps_what_was_known_and_adds_nothing() {
    let edit = |script: Script| {
        let edit = json!({"path": "a", "old_text": "one", "new_text": "1"});
        script.call("edit_file", edit).call("write_file", new())
    };
    let project = Project::new(&[("a", "one\ntwo\n")]);
    project.turn(&mut Conversation::new(), edit(Script::new())).await;
    assert_eq!(project.a(), "1\ntwo\n");
    let project = Project::new(&[("a", "one\ntwo\n")]);
    assert_eq!(project.turn(&mut Conversation::new(), edit(read())).await, WROTE);
}

#[tokio::test]
async fn a_new_or_empty_file_needs_no_read_and_nor_does_a_person() {
    for files in [&[][..], &[("a", "")]] {
        let twice = write().call("write_file", new());
        assert_eq!(Project::new(files).turn(&mut Conversation::new(), twice).await, WROTE);
    }
    assert_eq!(Project::new(&[("a", "one\n")]).run("write_file", new()).await.text(), WROTE);
}
