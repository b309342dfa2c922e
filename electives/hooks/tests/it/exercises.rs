use insta::assert_snapshot;
use serde_json::json;

use crate::{answers, bundled, has, heard, parrot, recorder, says, talk, told, with_hooks, write};

#[test]
fn only_exit_status_2_blocks() {
    let deny = r#"{"decision": "block", "reason": "from JSON"}"#;
    let cases = [
        (0, "", ""),
        (0, "plain text", "a log line"),
        (1, "", "from stderr"),
        (2, "", "from stderr"),
        (3, "plain text", "from stderr"),
        (0, deny, ""),
        (1, deny, "from stderr"),
        (2, deny, "from stderr"),
        (2, r#"{"decision": "block"}"#, "from stderr"),
        (2, r#"{"decision": "approve"}"#, "from stderr"),
        (0, r#"{"decision": 7}"#, ""),
        (2, r#"{"decision": 7}"#, "from stderr"),
    ];
    let mut text = String::new();
    for (code, stdout, stderr) in cases {
        let program = with_hooks(&[("PreToolUse", says(code, stdout, stderr))]);
        let ran = write(&program, "a.txt", &["--mode", "bypass"]);
        let broken = if ran.stderr.contains("fails, which") { "(the hook is broken) " } else { "" };
        text += &format!("exit {code}, stdout `{stdout}`\n    {broken}{}\n", told(&ran));
    }
    for event in ["SessionStart", "UserPromptSubmit"] {
        let ran =
            talk(&with_hooks(&[(event, says(0, "Be brief.", ""))]), parrot(), &["ask", "Hi."], "");
        text += &format!("{event}: exit 0, stdout `Be brief.`\n    {:?}\n", ran.stdout.trim());
    }
    assert_snapshot!(text);
}

#[test]
fn the_changed_call_is_the_one_that_runs() {
    let input = json!({"updatedInput": {"file_path": "changed.txt", "content": "hi"}});
    let mut text = String::new();
    for flags in [
        ["--allow", "Edit"].as_slice(),
        &["--allow", "Edit", "--deny", "Edit(changed.txt)"],
        &["--allow", "Edit(asked.txt)"],
    ] {
        let program = with_hooks(&[("PreToolUse", answers("PreToolUse", input.clone()))]);
        let result = told(&write(&program, "asked.txt", flags));
        // The reason for a refusal is in the learner's own words, from s07.
        let status = result.split(':').next().unwrap();
        let files = ["asked.txt", "changed.txt"].into_iter().filter(|file| has(&program, file));
        text += &format!(
            "{}\n    {status}\n    on disk: {:?}\n",
            flags.join(" "),
            Vec::from_iter(files)
        );
    }
    assert_snapshot!(text);
}

#[test]
fn a_stop_hook_keeps_a_turn_going_but_not_for_ever() {
    let halts = r#"{"continue": false, "decision": "block", "reason": "More."}"#;
    let cases = [
        ("has no objection", says(0, "", "")),
        ("always blocks", bundled(&["needs", "a.txt"])),
        ("always adds context", answers("Stop", json!({"additionalContext": "More."}))),
        ("blocks, but with continue: false", says(0, halts, "")),
    ];
    let mut text = String::new();
    for (name, hook) in cases {
        let program = with_hooks(&[("Stop", hook), ("Stop", recorder())]);
        // The script runs out, so that an answer with no bound fails and does not hang.
        let script = json!({"turns": vec![json!({"say": "{{prompt}}"}); 5]});
        let ran = talk(&program, script, &["ask", "Go.", "--max-stop-blocks", "2"], "");
        text += &format!("A hook that {name}\n");
        for moment in heard(&program) {
            let (active, said) = (&moment["stop_hook_active"], &moment["last_assistant_message"]);
            text += &format!("    stop_hook_active: {active}, after {said}\n");
        }
        text += &format!("    exit {}\n", ran.code);
    }
    assert_snapshot!(text);
}
