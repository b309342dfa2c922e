use insta::assert_snapshot;
use testing::Program;

fn s02() -> Program {
    Program::new(env!("CARGO_BIN_EXE_s02-tools"))
}

#[test]
fn demo() {
    let s02 = s02();
    let ran = s02.run(&[]);
    assert!(ran.code == 0 && s02.left_nothing(), "{ran}");
    if process::find_bash().is_ok() {
        assert_snapshot!(ran);
    }
}

#[test]
fn payoff() {
    let ran = s02().run(&["payoff"]);
    assert_eq!(ran.code, 0, "{ran}");
    if process::find_bash().is_ok() {
        assert_snapshot!(ran);
    }
}

#[test]
fn schemas_come_from_types() {
    assert_snapshot!(s02().run(&["tools", "--json"]));
}

#[test]
fn call_prints_one_json_object() {
    let s02 = s02().file("a.txt", "pelican-42");
    let runs = [r#"{"path": "a.txt"}"#, r#"{"path": "b.txt"}"#, "{path: a.txt}"]
        .map(|arguments| s02.run(&["call", "read_file", arguments]).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_live_model_can_only_read_unless_you_say_otherwise() {
    let count = |args: &[&str]| s02().run(args).stdout.lines().count();
    assert_eq!(count(&["tools", "--model", "openai"]), 1);
    assert_eq!(count(&["tools", "--model", "openai", "--unguarded"]), 4);
}

#[cfg(unix)]
#[test]
fn bash_does_not_get_the_models_key() {
    let s02 = s02().env("ANTHROPIC_API_KEY", "sk-not-for-bash").env("COLOUR", "teal");
    let ran =
        s02.run(&["call", "bash", r#"{"command": "echo ${ANTHROPIC_API_KEY-unset} $COLOUR"}"#]);
    assert!(ran.stdout.contains("unset teal"), "{ran}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_turn_and_not_the_chat() {
    use std::io::Write;

    let script = r#"{"turns": [
        {"calls": [{"name": "bash", "arguments": {"command": "echo $$ > p; mv p pid; sleep 999"}},
                   {"name": "write_file", "arguments": {"path": "late.txt", "content": ""}}]},
        {"say": "The second call: {{2}}"}
    ]}"#;
    let s02 = s02().file("script.json", script);
    let mut chat = s02.command(&["chat", "--model", "script:script.json"]).spawn().unwrap();
    chat.stdin.take().unwrap().write_all(b"Go.\nWhat happened?\n").unwrap();

    let pid_file = s02.workspace().join("pid");
    testing::eventually("the command starts", || pid_file.exists());
    testing::signal(chat.id(), "INT");

    let output = chat.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("It did not run."));
    assert!(!s02.workspace().join("late.txt").exists());
    let pid = std::fs::read_to_string(pid_file).unwrap().trim().parse().unwrap();
    testing::eventually("the command is gone", || !testing::is_alive(pid));
}

#[cfg(unix)]
#[test]
fn no_command_waits_for_an_editor_or_a_pager() {
    let waits = "touch opened; sleep 999; :";
    let names = ["EDITOR", "VISUAL", "GIT_EDITOR", "PAGER", "GIT_PAGER"];
    let s02 = names.into_iter().fold(s02(), |s02, name| s02.env(name, waits));
    let command = r#"for name in EDITOR VISUAL GIT_EDITOR PAGER GIT_PAGER; do sh -c "${!name}"; done; echo over"#;
    let arguments = serde_json::json!({"command": command, "timeout_secs": 20}).to_string();
    let ran = s02.run(&["call", "bash", &arguments]);
    assert!(ran.stdout.contains("over") && !s02.workspace().join("opened").exists(), "{ran}");
}

#[test]
fn call_refuses_a_number_that_it_would_change() {
    let ran = s02().run(&["call", "read_file", r#"{"path": "a", "limit": 25000000000000000001}"#]);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("25000000000000000001"), "{ran}");
}
