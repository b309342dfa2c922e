//! The real binary, run as a user would.

use testing::Program;

pub(crate) fn program() -> Program {
    Program::new(env!("CARGO_BIN_EXE_s07-permissions"))
}

#[test]
fn the_demo_runs_and_leaves_nothing_behind() {
    let program = program();
    insta::assert_snapshot!("demo", program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn payoff_one_rule_holds_for_every_pair() {
    let ran = program().run(&["payoff"]);
    assert_eq!(ran.code, 0, "{ran}");
    if process::find_bash().is_ok() {
        insta::assert_snapshot!("payoff", ran);
    }
}

#[test]
fn with_nobody_to_ask_the_refusal_names_a_rule_that_works() {
    let program = program();
    let write = ["call", "write_file", r#"{"path": "a.txt", "content": "hello"}"#];
    // Piped input is not a person, so it answers nothing.
    let refused = program.run_with_input(&write, "y\ny\n");
    assert!(program.left_nothing());

    let rule = refused.stdout.split('\'').nth(1).unwrap();
    let allowed = program.run(&[&write[..], &["--allow", rule]].concat());
    insta::assert_snapshot!("nobody_to_ask", format!("{refused}\n{allowed}"));
    assert_eq!(std::fs::read_to_string(program.workspace().join("a.txt")).unwrap(), "hello");
}

#[test]
fn a_refusal_reaches_the_model_and_the_secret_does_not() {
    let script = r#"{"turns": [
        {"calls": [{"name": "read_file", "arguments": {"path": ".env"}}]}, {"say": "{{1}}"}]}"#;
    let program = program().file("script.json", script).file(".env", "PASSWORD=swordfish");
    let flags = ["--model", "script:script.json", "--deny", "Read(.env)", "--wire"];
    let ran = program.run(&[&["ask", "What is the password?"], &flags[..]].concat());
    assert_eq!(ran.stdout, "Not run: the rule Read(.env) denies reading .env.\n");
    assert!(!ran.stderr.contains("swordfish"));
}
