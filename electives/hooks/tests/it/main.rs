//! The checkpoints of `hooks`. Every hook in them is a real child process.

mod binary;
mod calls;
mod exercises;
mod files;
mod guards;
mod sharing;
#[cfg(unix)]
mod shell;
mod turns;

use std::fs;

use serde_json::{Value, json};
use testing::{Program, Ran};

const EXE: &str = env!("CARGO_BIN_EXE_hooks");

/// One of the binary's own hooks: `bundled(&["needs", "a.txt"])`.
fn bundled(args: &[&str]) -> Value {
    json!({"type": "command", "command": "${AGENT_EXE}", "args": ([&["hook"], args].concat())})
}

/// A hook that prints this, and exits with `code`.
fn says(code: u8, stdout: &str, stderr: &str) -> Value {
    bundled(&["say", stdout, "--stderr", stderr, "--exit", &code.to_string()])
}

/// A hook that prints `fields` as its `hookSpecificOutput`.
fn answers(event: &str, mut fields: Value) -> Value {
    fields["hookEventName"] = event.into();
    says(0, &json!({"hookSpecificOutput": fields}).to_string(), "")
}

fn decides(decision: &str) -> Value {
    answers("PreToolUse", json!({"permissionDecision": decision, "permissionDecisionReason": "hm"}))
}

/// A settings file with these (event, hook) pairs.
fn settings(hooks: &[(&str, Value)]) -> Value {
    let mut events = json!({});
    for (event, hook) in hooks {
        let mut groups = events[event].as_array().cloned().unwrap_or_default();
        groups.push(json!({"hooks": [hook]}));
        events[event] = groups.into();
    }
    json!({"hooks": events})
}

/// The binary, with those hooks in `settings.json`.
fn with_hooks(hooks: &[(&str, Value)]) -> Program {
    Program::new(EXE).file("settings.json", settings(hooks).to_string())
}

fn call(program: &Program, tool: &str, arguments: Value, flags: &[&str]) -> Ran {
    let call = ["call", tool, &arguments.to_string(), "--settings", "settings.json"];
    program.run(&[&call, flags].concat())
}

fn write(program: &Program, path: &str, flags: &[&str]) -> Ran {
    call(program, "write_file", json!({"path": path, "content": "hello"}), flags)
}

/// What the model would be told of a `call`.
fn told(ran: &Ran) -> String {
    let result: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran}"));
    let pieces = result["content"].as_array().unwrap().iter();
    let text: Vec<_> = pieces.map(|piece| piece["text"].as_str().unwrap()).collect();
    format!("{}: {}", result["status"].as_str().unwrap(), text.join(" | "))
}

/// Runs `args` with a model that follows `script`, and with `input` on stdin.
fn talk(program: &Program, script: Value, args: &[&str], input: &str) -> Ran {
    fs::write(program.workspace().join("script.json"), script.to_string()).unwrap();
    let flags = ["--model", "script:script.json", "--settings", "settings.json"];
    program.run_with_input(&[args, &flags].concat(), input)
}

/// A model that answers every prompt with that prompt.
fn parrot() -> Value {
    json!({"turns": [{"say": "I heard: {{prompt}}"}], "repeat": true})
}

fn recorder() -> Value {
    bundled(&["record", "heard.jsonl"])
}

/// Each moment that a `recorder` has read.
fn heard(program: &Program) -> Vec<Value> {
    let lines = fs::read_to_string(program.workspace().join("heard.jsonl")).unwrap_or_default();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn has(program: &Program, file: &str) -> bool {
    program.workspace().join(file).exists()
}
