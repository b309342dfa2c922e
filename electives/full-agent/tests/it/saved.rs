use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{agent, call, json_of, play, say};

/// Reads `file`, and returns the conversation's ID.
fn read(program: &Program, file: &str) -> String {
    play(program, &[call("read_file", json!({"path": file})), say("Read.")]);
    let answered = json_of(program, &["ask", &format!("Read {file}."), "--json"]);
    assert_eq!(answered["answer"], "Read.");
    assert!(answered["usage"]["input"].as_u64() > Some(0), "{answered}");
    answered["conversation"].as_str().unwrap().into()
}

/// The first result in the history, as the model is sent it.
fn recall(program: &Program, flags: &[&str]) -> String {
    play(program, &[say("{{1}}")]);
    program.run(&[&["ask", "And?"], flags].concat()).stdout
}

fn events(program: &Program) -> Vec<Value> {
    let journal = fs::read_to_string(program.home().join("conversations/journal.jsonl")).unwrap();
    journal.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn continue_takes_the_last_of_this_workspace_and_resume_any() {
    let program = agent().file("a", "apple").file("b", "bean").file("other/c", "corn");
    let (first, _) = (read(&program, "a"), read(&program, "b"));
    play(&program, &[call("read_file", json!({"path": "c"})), say("Read.")]);
    assert_eq!(program.run(&["ask", "Read c.", "--workspace=other"]).code, 0);

    assert_eq!(recall(&program, &["--continue"]), "bean\n");
    assert_eq!(recall(&program, &["--resume", &first]), "apple\n");
    assert_eq!(recall(&program, &["--continue"]), "apple\n");
    assert_eq!(recall(&program, &["--continue", "--workspace=other"]), "corn\n");
}

#[test]
fn a_conversation_that_is_not_there_is_wrong_usage() {
    let program = agent().file("a", "apple");
    play(&program, &[]);
    let none = program.run(&["chat", "--continue"]);
    let id = read(&program, "a");
    let wrong = program.run(&["chat", "--resume", "../x"]);
    assert_snapshot!(format!("{none}{wrong}").replace(&id, "<id>"));
}

#[test]
fn clear_begins_another_and_context_saves_nothing() {
    let program = agent();
    play(&program, &[say("One."), json!({"fail": "refused"}), say("Three.")]);
    program.run_with_input(&["chat"], "A\n/context\nB\n/clear\nC\n");
    let (events, mut lines) = (events(&program), String::new());
    for line in &events {
        let which = if line["conversation"] == events[0]["conversation"] { 1 } else { 2 };
        let (message, ended) = (&line["event"]["message"], &line["event"]["ended"]["outcome"]);
        let what = [&message["user"], &message["assistant"]["text"], ended];
        lines += &format!("{which} {}\n", what.iter().find_map(|it| it.as_str()).unwrap());
    }
    assert_eq!(lines, "1 A\n1 One.\n1 done\n1 B\n1 failed\n2 C\n2 Three.\n2 done\n");
}

#[test]
fn a_stop_hooks_prompt_is_saved_too() {
    let hook =
        json!({"type": "command", "command": "${AGENT_EXE}", "args": ["refuse", "Not yet."]});
    let program = agent();
    let settings = json!({"hooks": {"Stop": [{"hooks": [hook]}]}});
    fs::write(program.home().join("settings.json"), settings.to_string()).unwrap();
    play(&program, &[say("One."), say("Two.")]);
    assert_eq!(program.run(&["ask", "Go.", "--max-stop-blocks=1"]).stdout, "Two.\n");
    let prompts = events(&program).into_iter().map(|line| line["event"]["message"]["user"].clone());
    let prompts: Vec<_> = prompts.filter(Value::is_string).collect();
    assert_eq!(prompts, ["Go.", "\u{fdd3}[From a hook] Not yet."]);
}

#[cfg(unix)]
#[test]
fn kill_9_loses_no_message() {
    let program = agent().file("a", "apple");
    let wait = json!({"command": "touch busy; while [ -e busy ]; do sleep 0.05; done"});
    play(&program, &[call("read_file", json!({"path": "a"})), call("bash", wait)]);
    let mut child = program.command(&["ask", "Go.", "--mode=bypass"]).spawn().unwrap();
    let busy = program.workspace().join("busy");
    testing::eventually("the command has begun", || busy.exists());

    play(&program, &[say("{{1}} / {{2}}")]);
    let meanwhile = program.run(&["ask", "And?", "--continue"]);
    child.kill().unwrap();
    child.wait().unwrap();
    fs::remove_file(busy).unwrap();
    assert!(meanwhile.stderr.contains("is in a turn in another process"), "{meanwhile}");
    assert_eq!(
        program.run(&["ask", "And?", "--continue"]).stdout,
        "apple / Interrupted before this call ended. It may have run in part.\n"
    );
}

/// Lines in the form that release 0.1.0's `serve agent` wrote.
#[test]
fn a_journal_of_version_1_is_resumed() {
    let asked = json!({"text": "", "calls": [{"id": "c1", "name": "read_file", "arguments": {}}]});
    let result =
        json!({"call_id": "c1", "status": "ok", "content": [{"type": "text", "text": "pelican"}]});
    let old = [
        json!({"message": {"user": "Read."}}),
        json!({"message": {"assistant": asked}}),
        json!({"message": {"results": [result]}}),
        json!({"message": {"assistant": {"text": "Read.", "calls": []}}}),
        json!({"ended": {"outcome": "done"}}),
    ];
    let old = old.map(|event| json!({"version": 1, "conversation": "bird", "event": event}));
    let program = agent();
    let text: String = old.iter().map(|line| format!("{line}\n")).collect();
    disk::write_private(&program.home().join("conversations/journal.jsonl"), text.as_bytes())
        .unwrap();

    assert_eq!(recall(&program, &["--resume=bird"]), "pelican\n");
    assert!(events(&program).starts_with(&old) && events(&program).len() == 8);
    assert!(events(&program).iter().all(|line| line["version"] == 1));
}
