use serde_json::json;
use testing::Program;

use crate::{agent, bundled, with_servers};

/// Its server `s` was first `text`, and is now `calendar`.
fn changed(flags: &[&str]) -> Program {
    let program = with_servers(agent(), json!({"s": bundled("text")}));
    assert!(program.run(&[&["tools"], flags].concat()).stdout.contains("mcp__s__count"));
    with_servers(program, json!({"s": bundled("calendar")}))
}

fn is_offered(program: &Program, flags: &[&str]) -> bool {
    program.run(&[&["tools"], flags].concat()).stdout.contains("mcp__s__days_between")
}

#[test]
fn a_change_is_held_back_unless_pinning_is_off() {
    let program = changed(&[]);
    assert!(!is_offered(&program, &[]) && !is_offered(&program, &["--pin"]));
    assert!(is_offered(&program, &["--no-pin"]) && !is_offered(&program, &[]));
    assert_eq!(program.run(&["mcp", "trust", "s"]).code, 0);
    assert!(is_offered(&program, &[]));
    assert!(!changed(&["--no-pin"]).home().join("pins.json").exists());
}

#[cfg(unix)]
#[test]
fn at_a_terminal_one_question_shows_the_change() {
    use crate::real_job::at_a_terminal;

    for (answer, is_trusted) in [("y", true), ("n", false)] {
        let program = changed(&[]);
        crate::play(&program, &[crate::call("list_files", json!({})), crate::say("Done.")]);
        let shown = at_a_terminal(program.command(&["ask", "Go."]), answer);
        assert_eq!(shown.matches("┃ y/n?").count(), 1, "{shown}");
        assert!(shown.contains("+ Count the days"), "{shown}");
        assert_eq!(is_offered(&program, &[]), is_trusted);
    }
}

#[cfg(unix)]
#[test]
fn a_first_pin_on_a_full_disk_costs_no_tool() {
    let program = with_servers(agent(), json!({"s": bundled("calendar")}));
    let mut full = std::process::Command::new("sh");
    full.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" tools"#, crate::EXE]);
    full.current_dir(program.workspace()).env("AGENT_HOME", program.home());
    let ran = program.ran(&[], full.output().unwrap());
    assert!(
        ran.stdout.contains("days_between") && ran.stderr.contains("only for this run"),
        "{ran}"
    );
}
