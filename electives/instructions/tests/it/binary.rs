use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{EXE, ask, echoing};

#[test]
fn demo() {
    let program = Program::new(EXE);
    assert_snapshot!(program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(Program::new(EXE).run(&["payoff"]));
}

fn names(context: &str) -> Vec<String> {
    let context: Value = serde_json::from_str(context).unwrap();
    let parts = context["parts"].as_array().unwrap();
    let sum: u64 = parts.iter().map(|part| part["tokens"].as_u64().unwrap()).sum();
    assert_eq!((&context["tokens"], &context["estimated"]), (&json!(sum), &json!(true)));
    parts.iter().map(|part| part["name"].as_str().unwrap().into()).collect()
}

fn with_server(program: Program, says: &str) -> Program {
    let server = json!({"command": EXE, "args": ["serve-saying", says]});
    program.file("servers.json", json!({"mcpServers": {"text": server}}).to_string())
}

#[test]
fn context_needs_no_model() {
    let program = with_server(echoing(), "Count first.").file("CLAUDE.md", "Be kind.");
    let ran = program.run(&["context", "--json", "--system", "Hi", "--mcp-config", "servers.json"]);
    let parts = ["tools", "base", "--system", "CLAUDE.md", "server text", "surroundings"];
    assert_eq!(names(&ran.stdout), parts, "{ran}");
}

#[test]
fn slash_context_counts_the_history_and_asks_no_model() {
    let program = echoing().file("one.json", r#"{"in_order": true, "turns": [{"say": "Hi"}]}"#);
    let chat = ["chat", "--model", "script:one.json"];
    let ran = program.run_with_input(&chat, "Hello\n/context --json\n");
    assert_eq!(ran.code, 0, "{ran}");
    let parts = names(ran.stdout.strip_prefix("Hi\n").unwrap());
    assert_eq!(parts, ["tools", "base", "surroundings", "prompts", "replies"]);
    assert_eq!(ran.stderr.matches(" tokens │").count(), 1, "{ran}");
}

#[test]
fn an_import_from_outside_needs_consent_in_every_mode() {
    let program = echoing().file("AGENTS.md", "@../home/notes.md");
    std::fs::write(program.home().join("notes.md"), "pelican").unwrap();
    for mode in ["default", "bypass"] {
        let ran = ask(&program, &["--mode", mode]);
        assert!(!ran.stdout.contains("pelican"), "{ran}");
        assert!(ran.stderr.contains("outside the project, and nobody has agreed"), "{ran}");
    }
    assert!(ask(&program, &["--allow", "read_file"]).stdout.contains("pelican"));

    let notes = disk::real_path(&program.home().join("notes.md")).unwrap();
    let subject = format!("instructions from {}", notes.display());
    let consent = config::Consent::open(&program.home()).unwrap();
    consent.give(&program.workspace(), &subject, &Value::Null).unwrap();
    assert!(ask(&program, &[]).stdout.contains("pelican"));
    assert!(!ask(&program, &["--deny", "read_file"]).stdout.contains("pelican"));
}

#[test]
fn deny_and_ask_rules_hold_for_every_file() {
    let program = echoing().file("AGENTS.md", "heron @.env").file(".env", "pelican");
    std::fs::write(program.home().join("AGENTS.md"), "@../workspace/.env").unwrap();
    assert!(!ask(&program, &[]).stdout.contains("pelican"));
    assert!(ask(&program, &["--allow", "Read(.env)"]).stdout.contains("pelican"));
    for flag in ["--deny", "--ask"] {
        let ran = ask(&program, &[flag, "Read(.env)", "--mode", "bypass"]);
        assert!(ran.stdout.contains("heron") && !ran.stdout.contains("pelican"), "{ran}");
        assert!(ran.stderr.contains("the rule Read(.env)"), "{ran}");
    }
    assert!(!ask(&program, &["--deny", "Read(AGENTS.md)"]).stdout.contains("heron"));
}

#[test]
fn a_file_above_the_project_needs_consent() {
    let program = echoing().file("AGENTS.md", "pelican").file("inner/AGENTS.md", "heron");
    let ran = ask(&program, &["--workspace", "inner"]);
    assert!(ran.stdout.contains("heron") && !ran.stdout.contains("pelican"), "{ran}");
    assert!(ran.stderr.contains("../AGENTS.md is left out: it is outside the project"), "{ran}");
    assert!(ask(&program.file(".git", ""), &["--workspace", "inner"]).stdout.contains("pelican"));
}

#[test]
fn a_servers_instructions_are_bounded_and_a_denied_server_has_none() {
    let program = with_server(echoing(), &format!("pelican {}", "x".repeat(20_000)));
    let ran = ask(&program, &["--mcp-config", "servers.json", "--mode", "plan"]);
    assert!(ran.stdout.contains("> pelican") && ran.stdout.len() < 5000, "{ran}");
    assert!(ran.stdout.contains("Mode: plan") && ran.stderr.contains("are cut to 4096"), "{ran}");
    for (rule, is_heard) in
        [("mcp__text", false), ("mcp__text__*", false), ("mcp__text__diff", true)]
    {
        let ran = ask(&program, &["--mcp-config", "servers.json", "--deny", rule]);
        assert_eq!(ran.stdout.contains("pelican"), is_heard, "{rule}");
    }
}

#[test]
fn a_warning_is_given_once_and_a_changed_file_is_read_again() {
    let edit = json!({"path": "b.md", "old_text": "heron", "new_text": "pelican"});
    let edit = json!({"name": "edit_file", "arguments": edit});
    let script = json!({"turns": [{"calls": [edit]}, {"say": "{{system}}"}]});
    let program = Program::new(EXE).file("echo.json", script.to_string());
    let ran = ask(
        &program.file("AGENTS.md", "@a.md @b.md").file("b.md", "heron"),
        &["--mode", "accept-edits"],
    );
    assert!(ran.stdout.contains("pelican") && !ran.stdout.contains("heron"), "{ran}");
    assert_eq!(ran.stderr.matches("a.md, which AGENTS.md imports").count(), 1, "{ran}");
}

#[test]
fn the_trace_has_each_requests_parts() {
    let program = echoing().file("AGENTS.md", "Be kind.");
    ask(&program, &["--trace", "run.html"]);
    let page = std::fs::read_to_string(program.workspace().join("run.html")).unwrap();
    let start = page.find(r#"{"version":1"#).unwrap();
    let run: Value =
        serde_json::Deserializer::from_str(&page[start..]).into_iter().next().unwrap().unwrap();
    let request = run["steps"].as_array().unwrap().iter().find(|step| step["kind"] == "request");
    let parts = request.unwrap()["parts"].as_array().unwrap();
    let name = |part: &Value| run["nodes"][part["name"].as_u64().unwrap() as usize].clone();
    let names: Vec<_> = parts.iter().map(name).collect();
    assert_eq!(names, ["tools", "base", "AGENTS.md", "surroundings", "prompts"]);
}
