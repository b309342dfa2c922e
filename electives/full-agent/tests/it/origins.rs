//! Who wrote each part of a prompt, from a hook or a skill to a summary and the trace.

use std::fs;

use serde_json::json;

use crate::{agent, beside, play, say};

#[test]
fn a_typed_skill_outlives_a_hooks_objection_and_a_summary_and_the_trace_says_who_wrote_what() {
    let hook =
        json!({"type": "command", "command": "${AGENT_EXE}", "args": ["refuse", "Not yet."]});
    let program = agent();
    let settings = json!({"hooks": {"Stop": [{"hooks": [hook]}]}});
    fs::write(program.home().join("settings.json"), settings.to_string()).unwrap();
    let skill = program.home().join("skills/s");
    fs::create_dir_all(&skill).unwrap();
    let body = format!("---\ndescription: Rules.\n---\n{}", "Mind the pelican. ".repeat(800));
    fs::write(skill.join("SKILL.md"), body).unwrap();
    let turns = json!([{"when": "You summarise", "say": "SUMMARY"}, say("Yes.")]);
    beside(&program, "script.json", &json!({"repeat": true, "turns": turns}));

    let args = ["chat", "--max-stop-blocks=1", "--trace", "../run.html"];
    let ran = program.run_with_input(&args, "Hello.\n/s\nGo.\n/compact\nMore.\n");
    assert!(ran.code == 0 && !ran.stderr.contains("no room"), "{ran}");
    let page = fs::read_to_string(program.workspace().join("../run.html")).unwrap();
    for shown in [r#""kind":"added""#, "hook: [From a hook] Not yet.", r#""skill""#, r#""summary""#]
    {
        assert!(page.contains(shown), "{shown}");
    }
    let compacted = ran.stderr.lines().find(|line| line.contains("summarised old work")).unwrap();
    let left: u64 = compacted.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(left > 3600, "the skill alone is that long: {compacted}");
}

#[test]
fn a_call_that_never_ran_does_not_exit_with_0() {
    let program = agent();
    play(&program, &vec![say("<｜DSML｜invoke name=\"read_file\">\n</｜DSML｜invoke>"); 3]);
    let ran = program.run(&["ask", "Go."]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, ""), "{ran}");
    assert!(ran.stderr.contains("a call as plain text"), "{ran}");
}
