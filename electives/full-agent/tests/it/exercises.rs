use insta::assert_snapshot;
use serde_json::json;

use crate::{agent, bundled, call, play, say, told, with_servers};

#[test]
fn a_found_tool_and_a_skill_outlive_a_summary() {
    let program = with_servers(agent(), json!({"text": bundled("text")}))
        .file("AGENTS.md", "Be brief.")
        .file(".agent/skills/tea/SKILL.md", "---\ndescription: Make tea\n---\nWarm the pot.");
    play(
        &program,
        &[
            json!({"when": compaction::SUMMARISER, "say": "I got ready."}),
            call("find_tools", json!({"query": "count words"})),
            call("load_skill", json!({"name": "tea"})),
            say("Ready."),
            call("mcp__text__count", json!({"text": "one two three"})),
            say("The first result that I am sent: {{1}}\nThe last: {{last}}"),
            call("write_file", json!({"path": "system", "content": "{{system}}"})),
            say("Done."),
        ],
    );
    let chat = ["chat", "--tool-search=on", "--mode=bypass"];
    let ran = program.run_with_input(&chat, "Get ready.\n/compact\nCount.\nWrite.\n");
    let warnings = ran.stderr.lines().filter(|line| line.contains("declares no tool"));
    let warnings = warnings.collect::<Vec<_>>().join("\n");
    assert_snapshot!(ran.stdout.replace('\\', "/") + &warnings);
    let system = std::fs::read_to_string(program.workspace().join("system")).unwrap();
    assert!(system.contains("Be brief."), "AGENTS.md is not in the system prompt");
}

#[test]
fn a_search_shows_only_what_the_rules_allow() {
    let program = agent().file(".env", "KEY=hunter2").file("notes.txt", "The KEY is in .env.");
    // With no rule that allows it, `.env` is kept out as a secret.
    let told = |tool, arguments, flags: &[&str]| {
        told(&program, tool, arguments, &[&["--allow", "Read(.env)"], flags].concat())
    };
    let search = |flags: &[&str]| told("search_files", json!({"text": "KEY"}), flags);
    assert_snapshot!(
        search(&[])
            + &search(&["--deny", "Read(.env)"])
            + &search(&["--ask", "Read(.env)"])
            + &search(&["--deny", "read_file(.env)"])
            + &search(&["--deny", "search_files(.env)"])
            + &told("list_files", json!({}), &["--deny", "Read(.env)"])
    );
}
