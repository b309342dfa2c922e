//! From a model's sloppy arguments to the tool, or to a refusal that names the cause.

use testing::{Program, Ran};

fn read_with(arguments: &str) -> Ran {
    let call = format!(r#"{{"calls": [{{"name": "read_file", "arguments": {arguments}}}]}}"#);
    let script = format!(r#"{{"turns": [{call}, {{"say": "{{{{1}}}}"}}]}}"#);
    Program::new(env!("CARGO_BIN_EXE_s02-tools"))
        .file("a.txt", "one\ntwo")
        .file("script.json", &script)
        .run(&["ask", "Go.", "--model", "script:script.json"])
}

#[test]
fn a_number_in_quotes_runs_with_a_warning() {
    let ran = read_with(r#"{"path": "a.txt", "offset": "2"}"#);
    assert_eq!(ran.stdout.trim(), "two", "{ran}");
    assert!(ran.stderr.contains("were given the types"), "{ran}");
}

#[test]
fn a_number_that_would_change_is_refused_from_a_model_and_in_a_script_file() {
    let arguments = r#"{"path": "a.txt", "offset": 25000000000000000001}"#;
    let ran = read_with(&format!("{arguments:?}"));
    assert!(ran.stdout.contains("the number 25000000000000000001 does not fit"), "{ran}");

    let ran = read_with(arguments);
    assert!(ran.code != 0 && ran.stderr.contains("this number does not fit"), "{ran}");
}
