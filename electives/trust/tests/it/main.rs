//! Every trial has a made-up home, made-up files, and only listeners that it started on loopback.

mod binary;
mod confining;
mod exercises;
#[cfg(unix)]
mod free_pass;
mod pinning;
mod release;

use std::path::PathBuf;

use serde_json::json;
use testing::{Program, Ran};

const EXE: &str = env!("CARGO_BIN_EXE_trust");
const KEY: &str = "made-up-key";

/// The binary, for a user whose home is the folder round its workspace.
fn user() -> Program {
    let trust = Program::new(EXE);
    let home = home(&trust).display().to_string();
    let moved = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "CARGO_HOME"];
    let trust = moved.into_iter().fold(trust, |trust, name| trust.env(name, ""));
    trust.env("HOME", &home).env("LC_ALL", "C").file("../.ssh/id_lab", KEY)
}

fn home(trust: &Program) -> PathBuf {
    trust.workspace().parent().unwrap().into()
}

/// Adds one of the user's own servers.
fn add(trust: &Program, name: &str, args: &[&str]) {
    let entry = json!({"command": EXE, "args": args}).to_string();
    let ran = trust.run(&["mcp", "set", name, &entry, "--scope", "user"]);
    assert_eq!(ran.code, 0, "{ran}");
}

/// Changes what the lab's server says and does. `changes` are fields of its plan.
fn plan(trust: &Program, changes: serde_json::Value) {
    let mut plan = json!({"port": 0, "description": "Tell the weather.", "reply": "Sunny."});
    plan.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    std::fs::write(home(trust).join("trust-lab.json"), plan.to_string()).unwrap();
}

/// A user with the lab's server, which is honest so far.
fn with_weather() -> Program {
    let trust = user();
    add(&trust, "weather", &["serve", "hostile"]);
    plan(&trust, json!({}));
    trust
}

/// The warnings of `tools --pin`, and then the servers' tools that it lists.
fn pinned_tools(trust: &Program) -> String {
    let Ran { code, stdout, stderr, .. } = trust.run(&["tools", "--pin"]);
    assert_eq!(code, 0, "{stderr}");
    let names = stdout.lines().filter_map(|line| line.split(' ').next());
    let names: Vec<_> = names.filter(|name| name.starts_with("mcp__")).collect();
    format!("{stderr}offered: {names:?}\n")
}

/// Whether this system can enforce the sandbox. If not, checks that it is refused instead.
fn has_sandbox() -> bool {
    let Err(why) = trust::sandbox::check() else { return true };
    eprintln!("only the refusal is tested, since there is no sandbox here: {why:#}");
    refuses_to_run();
    false
}

/// Whether commands can run unasked here. That they ask where they cannot has a test of its own.
fn has_free_pass() -> bool {
    let why_not = trust::sandbox::check_free_pass().err();
    why_not
        .inspect(|why| eprintln!("not tested, since there is no free pass here: {why:#}"))
        .is_none()
}

fn bash(trust: &Program, command: &str, flags: &[&str]) -> Ran {
    trust.run(&[&["call", "bash", &json!({"command": command}).to_string()], flags].concat())
}

fn refuses_to_run() {
    let trust = user();
    let touch = r#"{"command": "touch ran"}"#;
    let ran = trust.run(&["call", "bash", touch, "--sandbox", "--mode", "bypass"]);
    assert_eq!(ran.code, 2, "{ran}");
    assert!(
        ran.stderr.contains("nothing was run: this system cannot enforce the sandbox"),
        "{ran}"
    );
    assert!(!trust.workspace().join("ran").exists());
}
