//! Checkpoints that only the exercises need. They show verdicts, and leave the wording free.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Output, ToolCall, ToolSpec};
use s01_loop::Workspace;
use s02_tools::{Change, Dispatch, Effect};
use s07_permissions::{Answer, Approver, Gate, Mode, Policy, Question};
use serde_json::json;
use terminal::Scratch;

fn project() -> (Scratch, Workspace) {
    let scratch = Scratch::with_files(&[("app/notes.txt", ""), ("outside.txt", "")]).unwrap();
    let workspace = Workspace::open(&scratch.path().join("app")).unwrap();
    (scratch, workspace)
}

fn verdict(policy: &Policy, effect: &Effect) -> String {
    format!("{:?}", policy.judge("tool", effect).verdict).to_lowercase()
}

fn verdicts(policy: &Policy, lines: &[&str]) -> String {
    let row =
        |line: &&str| format!("{:6} {line}\n", verdict(policy, &Effect::Run(line.to_string())));
    lines.iter().map(row).collect()
}

#[test]
fn the_mode_decides_what_no_rule_mentions() {
    let (_scratch, workspace) = project();
    let at = |path| workspace.root().join(path);
    let write = |path| Effect::Write { path: at(path), change: Change::Whole("hi".into()) };
    let mut table = format!("{:16}{:14}{:14}{:14}bypass\n", "", "plan", "default", "accept-edits");
    for (label, effect) in [
        ("compute", Effect::None),
        ("read inside", Effect::Read(at("notes.txt"))),
        ("read outside", Effect::Read(at("../outside.txt"))),
        ("write inside", write("notes.txt")),
        ("write outside", write("../outside.txt")),
        ("run a command", Effect::Run("make".into())),
        ("call a server", Effect::Remote { server: "db".into(), tool: "query".into() }),
        ("unknown", Effect::Unknown),
    ] {
        let modes = [Mode::Plan, Mode::Default, Mode::AcceptEdits, Mode::Bypass];
        let [plan, default, edits, bypass] =
            modes.map(|mode| verdict(&Policy::new(&workspace, mode), &effect));
        table += &format!("{label:16}{plan:14}{default:14}{edits:14}{bypass}\n");
    }
    assert_snapshot!(format!("verdicts with no rules:\n{table}"));
}

#[test]
fn the_strictest_rule_wins() -> Result<()> {
    let (_scratch, workspace) = project();
    let lines = [
        "git status",
        "git push",
        "git push --force",
        "make",
        "timeout 5 git status",
        "nice git status",
        "cat secret.txt",
    ];
    let mut text =
        "allow: git *\nask:   git push *, Read(secret.txt)\ndeny:  git push --force *, nice *\n"
            .to_owned();
    for (name, mode) in [("default", Mode::Default), ("bypass", Mode::Bypass)] {
        let policy = Policy::new(&workspace, mode).allow("Bash(git *)")?.ask("Bash(git push *)")?;
        let policy = policy
            .deny("Bash(git push --force *)")?
            .deny("Bash(nice *)")?
            .ask("Read(secret.txt)")?;
        text += &format!("\nin {name} mode:\n{}", verdicts(&policy, &lines));
    }
    assert_snapshot!(text);
    Ok(())
}

#[test]
fn every_act_of_a_call_is_judged() -> Result<()> {
    let (_scratch, workspace) = project();
    let policy = Policy::new(&workspace, Mode::Default).allow("Bash(ls *)")?;
    let lines = [
        "ls",
        "rm notes.txt",
        "ls && rm notes.txt",
        "ls; rm notes.txt; ls",
        "ls; ls; ls; rm notes.txt",
        "ls > notes.txt",
        "ls && ls -l",
    ];
    assert_snapshot!(format!("allow: ls *\n\n{}", verdicts(&policy, &lines)));
    Ok(())
}

/// Runs no command, but notes that a call got this far.
#[derive(Default)]
struct Tripwire(Mutex<usize>);

#[async_trait]
impl Dispatch for Tripwire {
    async fn list(&self) -> Vec<ToolSpec> {
        Vec::new()
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        Ok(Effect::Run(call.arguments["command"].as_str().context("there is no command")?.into()))
    }

    async fn run(&self, call: &ToolCall) -> Output {
        *self.0.lock().unwrap() += 1;
        Output::ok(format!("ran {}", call.arguments["command"]))
    }
}

/// Always gives the same answer, and counts the questions.
struct Says(Answer, Arc<Mutex<usize>>);

#[async_trait]
impl Approver for Says {
    async fn approve(&self, _: &Question) -> Answer {
        *self.1.lock().unwrap() += 1;
        self.0
    }
}

async fn through_the_gate(command: Option<&str>, answer: Answer) -> String {
    let (_scratch, workspace) = project();
    let policy = Policy::new(&workspace, Mode::Default)
        .allow("Bash(ls *)")
        .unwrap()
        .deny("Bash(rm *)")
        .unwrap();
    let tools = Arc::new(Tripwire::default());
    let call =
        ToolCall { id: "call".into(), name: "bash".into(), arguments: json!({"command": command}) };
    let output = Gate::new(policy, tools.clone(), Says(answer, Arc::default())).run(&call).await;
    format!(
        "    calls that reached the tool: {}\n    {}: {}\n",
        tools.0.lock().unwrap(),
        output.status,
        output.text()
    )
}

#[tokio::test]
async fn only_an_allowed_call_reaches_the_tools() {
    let mut text = "allow: ls *\ndeny:  rm *\nthe user says no\n\n".to_owned();
    for command in [Some("ls"), Some("rm notes.txt"), Some("make"), None] {
        text += &format!(
            "{}\n{}",
            command.unwrap_or("(wrong arguments)"),
            through_the_gate(command, Answer::No).await
        );
    }
    assert_snapshot!(text);
}

#[tokio::test]
async fn only_a_yes_is_a_yes() {
    let mut text = String::new();
    for answer in [Answer::Once, Answer::Always, Answer::No, Answer::Nobody] {
        let (_scratch, workspace) = project();
        let (tools, questions) = (Arc::new(Tripwire::default()), Arc::new(Mutex::new(0)));
        let policy = Policy::new(&workspace, Mode::Default);
        let gate = Gate::new(policy, tools.clone(), Says(answer, questions.clone()));
        let call = ToolCall {
            id: "call".into(),
            name: "bash".into(),
            arguments: json!({"command": "make"}),
        };

        text += &format!("`make`, twice. The answer is {answer:?}.\n");
        for _ in 0..2 {
            let output = gate.run(&call).await;
            let said = match (answer, output.text()) {
                (Answer::Nobody, why) if why.contains("Bash(make") => {
                    "(a reason that names the rule for make)".into()
                }
                (_, text) => text,
            };
            text += &format!("    {}: {said}\n", output.status);
        }
        let (questions, ran) = (questions.lock().unwrap(), tools.0.lock().unwrap());
        text += &format!("    questions asked: {questions}; calls that reached the tool: {ran}\n");
    }
    assert_snapshot!(text);
}
