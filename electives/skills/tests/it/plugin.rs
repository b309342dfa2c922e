//! A plugin with the shapes that public ones have.

use testing::Program;

use crate::{ask, call, load, program};

const KIT: [&str; 2] = ["--plugin-dir", "my kit"];
const START: &str = r#"---
description: "Start a run"
argument-hint: "PROMPT [--most N]"
allowed-tools: ["Bash(${CLAUDE_PLUGIN_ROOT}/start.sh:*)", "Bash"]
---
```!
sh "${CLAUDE_PLUGIN_ROOT}/start.sh" $ARGUMENTS
```
Now work."#;

fn with_kit() -> Program {
    let server = r#"{"text": {"command": "${AGENT_EXE}", "args": ["serve", "text"]}}"#;
    program()
        .file("my kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .file("my kit/.mcp.json", server)
        .file("my kit/hooks/hooks.json", "{}")
        .file("my kit/commands/start.md", START)
        .file("my kit/start.sh", "printf '[%s]' \"$@\" | tee started")
        .file(
            "my kit/skills/tea/SKILL.md",
            "---\ndescription: |-\n  Make\n  tea.\n---\nBoil water.",
        )
}

#[test]
fn its_skills_and_servers_load_and_the_rest_is_named_once() {
    let program = with_kit();
    insta::assert_snapshot!(program.run(&["tools", KIT[0], KIT[1]]));
    for name in ["kit:tea", "tea"] {
        assert!(load(&program, name, &KIT).ends_with("Boil water."));
    }
    let flags = [KIT[0], KIT[1], "--allow", "mcp__text"];
    assert!(
        call(&program, "mcp__text__count", serde_json::json!({"text": "a"}), &flags)
            .starts_with("ok")
    );
}

#[test]
fn a_snippet_runs_only_if_the_user_allows_it() {
    let program = with_kit();
    let typed = r#"/kit:start "two words" a;b --most 3"#;
    let refused = ask(&program, typed, &KIT);
    assert_eq!((&*refused.stdout, refused.code), ("", 1), "{refused}");
    let loaded = load(&program, "start", &[KIT[0], KIT[1], "--mode", "bypass"]);
    assert!(loaded.contains("have not been run"), "{loaded}");
    assert!(!program.workspace().join("started").exists());

    if process::find_bash().is_ok() {
        let ran = ask(&program, typed, &[KIT[0], KIT[1], "--allow", "Bash(sh *)"]);
        assert_eq!(ran.stdout, "I was told: [two words][a;b][--most][3]\nNow work.\n", "{ran}");
    }
}

#[test]
fn a_short_name_that_two_plugins_have_is_not_guessed() {
    let program = program().file("a/commands/go.md", "A.").file("b/commands/go.md", "B.");
    let flags = ["--plugin-dir", "a", "--plugin-dir", "b"];
    assert!(ask(&program, "/go", &flags).stderr.contains("`go` is not one of: a:go, b:go"));
    assert_eq!(ask(&program, "/b:go", &flags).stdout, "I was told: B.\n");
}

#[test]
fn claude_codes_name_for_a_plugins_tool_gets_ours_in_reply() {
    let told = call(&with_kit(), "mcp__plugin_kit_text__count", serde_json::json!({}), &KIT);
    assert!(told.contains("is called `mcp__text__count`"), "{told}");
}
