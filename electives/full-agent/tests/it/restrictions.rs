use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::{Program, Ran};

use crate::{agent, call, play, say};

fn begin(program: &Program, flags: &[&str]) {
    play(program, &[say("Hello.")]);
    assert_eq!(program.run(&[&["ask", "Hello."], flags].concat()).code, 0);
}

/// The answer is the status of the call.
fn carry_on(program: &Program, call: &Value, flags: &[&str]) -> Ran {
    play(program, &[call.clone(), say("{{last.status}}")]);
    program.run(&[&["ask", "Go on.", "--continue"], flags].concat())
}

fn write() -> Value {
    call("write_file", json!({"path": "b", "content": ""}))
}

#[test]
fn each_is_kept_and_named_until_it_is_lifted() {
    let program =
        agent().file("a", "1").file("rules.json", r#"{"permissions": {"ask": ["Read(/a)"]}}"#);
    let read = call("read_file", json!({"path": "a"}));
    for (flag, call, lift) in [
        ("--mode=plan", write(), "--lift=plan"),
        ("--mode=plan", write(), "--mode=default"),
        ("--deny=Edit(b)", write(), "--lift=rules"),
        ("--ask=Read(a)", read.clone(), "--lift=all"),
        ("--settings=rules.json", read, "--lift=rules"),
    ] {
        begin(&program, &[flag]);
        for _ in 0..2 {
            let ran = carry_on(&program, &call, &["--allow=Edit"]);
            assert!(
                ran.stdout == "error\n" && ran.stderr.contains("until you add --lift"),
                "{ran}"
            );
        }
        assert_eq!(carry_on(&program, &call, &["--allow=Edit", lift]).stdout, "ok\n", "{flag}");
        let ran = carry_on(&program, &call, &["--allow=Edit"]);
        assert!(ran.stdout == "ok\n" && !ran.stderr.contains("keeps"), "{ran}");
    }
}

#[test]
fn what_it_says() {
    let program = agent();
    begin(&program, &["--mode=plan", "--deny=Bash(rm *)", "--ask=Read(a)", "--deny=Edit(b)"]);
    let chat = |flags: &[&str]| program.run(&[&["chat"], flags].concat()).to_string();
    assert_snapshot!(chat(&["--continue", "--deny=Edit(b)"]) + &chat(&["--lift=all"]));
}

#[test]
fn grants_are_not_kept_and_a_new_conversation_has_nothing() {
    let program = agent();
    begin(&program, &["--mode=bypass", "--allow=Edit"]);
    assert_eq!(carry_on(&program, &write(), &[]).stdout, "error\n");
    begin(&program, &["--mode=plan"]);
    begin(&program, &[]);
    assert_eq!(carry_on(&program, &write(), &["--allow=Edit"]).stdout, "ok\n");
}

#[test]
fn the_sandbox_is_kept() {
    if trust::sandbox::check().is_err() {
        return eprintln!("skipped: there is no sandbox here");
    }
    let program = agent();
    let outside = call("write_file", json!({"path": "../outside", "content": ""}));
    begin(&program, &["--sandbox"]);
    let ran = carry_on(&program, &outside, &["--mode=bypass"]);
    assert!(ran.stdout == "error\n" && ran.stderr.contains("keeps the sandbox"), "{ran}");
    assert_eq!(carry_on(&program, &outside, &["--mode=bypass", "--lift=sandbox"]).stdout, "ok\n");
}

#[test]
fn restrictions_that_cannot_be_read_are_not_dropped() {
    let program = agent();
    begin(&program, &["--mode=plan"]);
    let mut kept = fs::read_dir(program.home().join("conversations/kept")).unwrap();
    fs::write(kept.next().unwrap().unwrap().path().join("restrictions.json"), "{").unwrap();
    let ran = carry_on(&program, &write(), &["--allow=Edit"]);
    assert!(ran.code == 1 && ran.stderr.contains("--lift all"), "{ran}");
    assert_eq!(carry_on(&program, &write(), &["--allow=Edit", "--lift=all"]).stdout, "ok\n");
}
