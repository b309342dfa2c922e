//! Each agent has its own record of what it has read, however it reaches a file.

use std::fs;

use serde_json::{Value, json};

use crate::{agent, bundled, call, play, read_file, say, with_servers};

const WAYS: [&str; 2] = ["", "mcp__files__"];

fn read(way: &str) -> Value {
    call(&format!("{way}read_file"), json!({"path": "a"}))
}

fn write(way: &str) -> Value {
    call(&format!("{way}write_file"), json!({"path": "a", "content": "new"}))
}

#[test]
fn what_one_agent_has_read_another_has_not_and_a_person_need_not() {
    for way in WAYS {
        let program = with_servers(agent(), json!({"files": bundled("files")})).file("a", "old");
        let child = call("run_agent", json!({"prompt": "Write."}));
        let (read, write, last) = (read(way), write(way), say("{{last}}"));
        let turns = [&read, &child, &write, &last, &last, &write, &last, &read, &write, &last];
        play(&program, &turns.map(Value::clone));
        let ran = program.run_with_input(&["chat", "--mode=bypass"], "A\n/clear\nB\nC\n");
        let answers: Vec<_> = ran.stdout.lines().collect();
        assert!(answers[..2].iter().all(|it| it.contains("you have not read it")), "{ran}");
        assert_eq!(answers[2], "Wrote 3 bytes to a.");

        let by_hand = json!({"path": "a", "content": "mine"}).to_string();
        program.run(&["call", &format!("{way}write_file"), &by_hand, "--mode=bypass"]);
        assert_eq!(read_file(&program, "a").unwrap(), "mine");
    }
}

#[test]
fn a_model_cannot_pass_for_a_person() {
    let program = with_servers(agent(), json!({"files": bundled("files")})).file("a", "old");
    let forged = json!({"path": "a", "content": "new", "_reader": "person"});
    let turns = [call("mcp__files__write_file", forged), say("{{last}}")];
    crate::beside(&program, "script.json", &json!({"turns": turns}));
    assert!(program.run(&["ask", "Go.", "--mode=bypass"]).stdout.contains("have not read it"));
}

#[test]
fn a_conversation_that_is_carried_on_knows_what_it_read_and_what_has_changed() {
    for (meanwhile, left) in [("old", "new"), ("old, and mine", "old, and mine")] {
        let program = agent().file("a", "old");
        play(&program, &[read(""), say("Read.")]);
        program.run(&["ask", "Read."]);
        fs::write(program.workspace().join("a"), meanwhile).unwrap();
        play(&program, &[write(""), say("Done.")]);
        program.run(&["ask", "Write.", "--continue", "--mode=accept-edits"]);
        assert_eq!(read_file(&program, "a").unwrap(), left);
    }
}
