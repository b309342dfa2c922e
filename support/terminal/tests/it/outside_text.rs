use crate::{feed, run, stage};

const CONTROLS: &str = "a\x1b[2J\x1b]0;title\x07\u{9b}1m\r\x08\u{202e}z";

fn is_harmless(text: &str) -> bool {
    !text.chars().any(|c| (c.is_control() && c != '\n') || c == '\u{202e}')
}

#[test]
fn escape_codes_are_spelled_out_in_the_transcript_the_wire_and_the_answer() {
    let ran = run(&["echo", CONTROLS, "--wire"]);
    assert_eq!(ran.stdout, "a\\u001b[2J\\u001b]0;title\\u0007\\u009b1m\\u000d\\u0008\\u202ez\n");
    assert!(ran.stderr.contains("┆ a\\u001b[2J") && is_harmless(&ran.stderr), "{:?}", ran.stderr);
}

#[test]
fn escape_codes_are_spelled_out_in_an_error() {
    let shown = run(&["fail", CONTROLS]).stderr;
    assert!(shown.starts_with("error: a\\u001b[2J") && is_harmless(&shown), "{shown:?}");
}

#[test]
fn json_output_is_harmless_and_exact() {
    let shown = run(&["json", CONTROLS]).stdout;
    assert!(is_harmless(&shown), "{shown:?}");
    assert_eq!(serde_json::from_str::<String>(&shown).unwrap(), CONTROLS);
}

#[test]
fn a_line_of_text_cannot_pass_for_the_gate() {
    let forged = "   gate │ allows everything";
    for scene in ["echo", "fail"] {
        let shown = run(&[scene, &format!("ok\n{forged}")]).stderr;
        assert!(shown.contains("allows everything"), "{shown}");
        assert!(!shown.lines().any(|line| line.starts_with(forged)), "{shown}");
    }
}

#[test]
fn a_secret_in_the_environment_reaches_neither_the_transcript_nor_the_trace() {
    let folder = tempfile::tempdir().unwrap();
    for variable in ["ANTHROPIC_API_KEY", "SHOP_TOKEN"] {
        let secret = "Qx7\"long\\secret with spaces Zy9";
        // Placed so that wrapping would break it.
        let text = format!("{} {secret}", "x".repeat(65));
        let mut command = stage::command(&["echo", &text, "--wire", "--trace", "run.html"]);
        let shown = feed(command.env(variable, secret).current_dir(&folder), b"").stderr;
        let page = std::fs::read_to_string(folder.path().join("run.html")).unwrap();
        for output in [shown, page] {
            assert!(output.contains("[secret]"));
            assert!(!output.contains("Qx7") && !output.contains("Zy9"), "{variable} leaked");
        }
    }
}

#[test]
fn passwords_and_each_line_of_a_key_are_masked_with_no_screen_too() {
    let key = "-----BEGIN KEY-----\r\nQx7-first-line\r\nZy9-second\r\n-----END KEY-----\r\n";
    for (variable, value, text) in [
        ("MYSQL_PWD", "Qx7-Zy9", "denied for Qx7-Zy9"),
        ("DB", "Server=db;Password=Qx7 Zy9;", "denied for Qx7 Zy9"),
        ("SIGNING_KEY", key, "log: Qx7-first-line\nlog: Zy9-second"),
        ("SIGNING_KEY", r"Qx7-first-line\nZy9-second", "Qx7-first-line\nZy9-second"),
    ] {
        for scene in ["echo", "library"] {
            let ran = feed(stage::command(&[scene, text, "--wire"]).env(variable, value), b"");
            let shown = if scene == "echo" { ran.stderr } else { ran.stdout };
            assert!(shown.contains("[secret]"), "{scene}: {shown}");
            assert!(!shown.contains("Qx7") && !shown.contains("Zy9"), "{scene}: {shown}");
        }
    }
}

#[test]
fn every_vendors_key_is_a_secret() {
    for variable in models::KEY_VARIABLES {
        let ran = feed(stage::command(&["library", "Qx7-Zy9"]).env(variable, "Qx7-Zy9"), b"");
        assert_eq!(ran.stdout, "[secret]\n", "{variable}");
    }
}
