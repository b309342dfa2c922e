use serde_json::json;
use testing::Program;

use crate::{ask, call, load, program};

const TEA: &str = "---\ndescription: Make tea.\n---\nBoil water.";

#[test]
fn the_demo_runs_and_leaves_nothing_behind() {
    let program = Program::new(env!("CARGO_BIN_EXE_skills"));
    insta::assert_snapshot!("demo", program.run(&[]).to_string().replace('\\', "/"));
    assert!(program.left_nothing());
}

#[test]
fn payoff_a_hundred_skills_fit_once_they_are_listed() {
    let ran = program().run(&["payoff"]);
    assert_eq!(ran.code, 0, "{ran}");
    insta::assert_snapshot!("payoff", ran);
}

#[test]
fn with_no_skill_there_is_no_tool_and_a_slash_is_only_text() {
    let program = program();
    assert!(!program.run(&["tools"]).stdout.contains("load_skill"));
    assert_eq!(ask(&program, "/etc is what?", &[]).stdout, "I was told: /etc is what?\n");
}

#[test]
fn a_users_skill_opens_its_own_folder_for_reading_and_no_more() {
    let program = program();
    let home = program.home();
    for (file, text) in
        [("skills/tea/SKILL.md", TEA), ("skills/tea/a/b.txt", "Oolong"), ("key", "")]
    {
        disk::write_atomic(&home.join(file), text.as_bytes()).unwrap();
    }
    let read = |file, flags| call(&program, "read_file", json!({"path": home.join(file)}), flags);
    assert!(load(&program, "tea", &[]).ends_with("<home>/skills/tea\n\nBoil water."));
    assert_eq!(read("skills/tea/a/b.txt", &[]), "ok: Oolong");
    assert!(read("skills/tea/../../key", &[]).starts_with("denied: "));
    let write = json!({"path": home.join("skills/tea/a/b.txt"), "content": ""});
    assert!(call(&program, "write_file", write, &[]).starts_with("denied: "));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(home.join("key"), home.join("skills/tea/link")).unwrap();
        assert!(read("skills/tea/link", &[]).starts_with("denied: "));
    }
}

#[test]
fn a_deny_rule_holds_by_file_by_our_name_and_by_claude_codes() {
    let program = program().file(".claude/skills/tea/SKILL.md", TEA);
    for rule in ["Read(SKILL.md)", "load_skill", "Skill", "Skill(tea)"] {
        assert!(load(&program, "tea", &["--deny", rule]).starts_with("denied: "), "{rule}");
    }
}

#[test]
fn the_users_shared_folders_count_only_without_agent_home() {
    let program = program().file("me/.claude/skills/tea/SKILL.md", TEA);
    let me = program.workspace().join("me").display().to_string();
    let program = program.env("HOME", &me).env("USERPROFILE", &me);
    assert!(!program.run(&["tools"]).stdout.contains("load_skill"));
    let program = program.env("AGENT_HOME", "").env("XDG_CONFIG_HOME", &me).env("APPDATA", &me);
    assert!(load(&program, "tea", &[]).ends_with("Boil water."));
}

#[test]
fn each_side_gets_only_the_skills_that_are_meant_for_it() {
    let program = program()
        .file(".claude/commands/ship.md", "---\ndisable-model-invocation: true\n---\nShip it.")
        .file(".claude/commands/lore.md", "---\nuser-invocable: false\n---\nOld lore.");
    assert!(!program.run(&["tools", "--json"]).stdout.contains("ship"));
    assert_eq!(load(&program, "ship", &[]), "error: `ship` is not one of: lore");
    assert_eq!(ask(&program, "/ship", &[]).stdout, "I was told: Ship it.\n");
    assert_eq!(ask(&program, "/lore", &[]).stdout, "I was told: /lore\n");
}

#[test]
fn a_long_skill_keeps_its_start_and_says_where_the_rest_is() {
    let program = program().file(".claude/commands/long.md", "Stir.\n".repeat(12_000));
    let loaded = load(&program, "long", &[]);
    assert!(loaded.ends_with("Read the rest in <workspace>/.claude/commands/long.md.]"));
    assert!(!loaded.contains("bytes cut"));
}

#[test]
fn a_chat_lists_its_commands_and_outlives_a_refused_one() {
    let program = program()
        .file(".claude/commands/fix.md", "---\nargument-hint: [issue]\n---\nFix $0.")
        .file(".claude/commands/wipe.md", "!`rm echo.json`");
    let chat = ["chat", "--model", "script:echo.json"];
    let ran = program.run_with_input(&chat, "/help\n/wipe\n/fix #12\n");
    assert!(ran.stderr.contains("/fix [issue], /wipe"), "{ran}");
    assert!(ran.stderr.contains("/wipe was not sent to the model"), "{ran}");
    assert_eq!((&*ran.stdout, ran.code), ("I was told: Fix #12.\n", 1));
}

#[test]
fn settings_take_skills_and_their_snippets_away() {
    let overrides = json!({"tea": "off", "ship": "user-invocable-only", "lore": "name-only"});
    let settings = json!({"disableSkillShellExecution": true, "skillOverrides": overrides});
    for (file, flags) in
        [(".claude/settings.local.json", &[][..]), ("s.json", &["--settings=s.json"])]
    {
        let program = program()
            .file(file, settings.to_string())
            .file(".agent/settings.json", r#"{"skillOverrides": {"tea": "on"}}"#)
            .file(".claude/skills/tea/SKILL.md", TEA)
            .file(".claude/commands/ship.md", "At !`date $0`.")
            .file(".claude/commands/lore.md", "Old lore.");
        assert_eq!(load(&program, "tea", flags), "error: `tea` is not one of: lore");
        assert!(!program.run(&[&["tools", "--json"], flags].concat()).stdout.contains("Old lore"));
        assert!(ask(&program, "/tea", flags).stderr.contains("/tea is switched off"));
        assert_eq!(
            ask(&program, "/ship now", flags).stdout,
            "I was told: At [shell command execution disabled by policy].\n\nARGUMENTS: now\n"
        );
    }
}

#[test]
fn a_skill_answers_to_its_folders_name_too() {
    let skill = "---\nname: tea\ndescription: d\n---\nBoil water.";
    let program = program().file("kit/skills/making-tea/SKILL.md", skill);
    for name in ["tea", "making-tea", "kit:making-tea"] {
        assert!(load(&program, name, &["--plugin-dir=kit"]).ends_with("Boil water."));
        assert!(ask(&program, &format!("/{name}"), &["--plugin-dir=kit"]).stdout.contains("Boil"));
    }
}

#[test]
fn a_snippet_that_fails_stops_its_command_but_no_match_is_an_answer() {
    if process::find_bash().is_err() {
        return eprintln!("skipped: there is no bash");
    }
    let program = program()
        .file(".claude/commands/a.md", "Review !`cat gone.txt`")
        .file(".claude/commands/b.md", "Found (!`cat echo.json | grep otter`)");
    let failed = ask(&program, "/a", &["--mode=bypass"]);
    assert!(failed.stdout.is_empty() && failed.stderr.contains("/a was not sent"), "{failed}");
    assert_eq!(ask(&program, "/b", &["--mode=bypass"]).stdout, "I was told: Found ()\n");
}
