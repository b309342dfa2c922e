//! Hooks, where they meet searches, skills, subagents, summaries and saved conversations.

use std::fs;

use serde_json::{Value, json};
use testing::Program;

use crate::{agent, json_of, play, say, told};

fn refuses(reason: &str) -> Value {
    json!({"type": "command", "command": "${AGENT_EXE}", "args": ["refuse", reason]})
}

/// Gives the user these hooks, each with its event and matcher.
fn with_hooks(program: Program, hooks: &[(&str, &str, Value)]) -> Program {
    let mut events = json!({});
    for (event, matcher, hook) in hooks {
        let mut groups = events[event].as_array().cloned().unwrap_or_default();
        groups.push(json!({"matcher": matcher, "hooks": [hook]}));
        events[event] = groups.into();
    }
    fs::write(program.home().join("settings.json"), json!({"hooks": events}).to_string()).unwrap();
    program
}

fn only_if(rule: &str) -> (&'static str, &'static str, Value) {
    let mut hook = refuses("No.");
    hook["if"] = rule.into();
    ("PreToolUse", "*", hook)
}

#[test]
fn a_hook_on_read_is_heard_for_each_file_of_a_search() {
    let program = agent().file("pay.txt", "Ada earns 7").file("[id].txt", "Ada writes");
    let program = with_hooks(program, &[only_if("Read(pay.txt)")]);
    let search = |text| told(&program, "search_files", json!({"text": text}), &[]);
    let found = search("Ada");
    assert!(found.contains("[id].txt:1: Ada writes") && !found.contains("earns"), "{found}");
    assert!(found.contains("a hook keeps"), "{found}");
    // A right guess at what the file says gets the same answer as a wrong one.
    assert_eq!(search("earns 7").replace('7', "8"), search("earns 8"));
}

#[test]
fn a_condition_picks_an_agent_or_a_skill_by_any_of_its_names() {
    let program = agent()
        .file(".agent/skills/deploy/SKILL.md", "---\nname: ship\ndescription: d\n---\nShip.")
        .file(".agent/commands/tea.md", "Boil.");
    play(&program, &[say("Done.")]);
    let program = with_hooks(program, &[only_if("Agent(Explore)"), only_if("Skill(deploy)")]);
    for (tool, arguments, is_blocked) in [
        ("run_agent", json!({"agent": "Explore", "prompt": "Go."}), true),
        ("run_agent", json!({"prompt": "Go."}), false),
        ("load_skill", json!({"name": "deploy"}), true),
        ("load_skill", json!({"name": "ship"}), true),
        ("load_skill", json!({"name": "tea"}), false),
    ] {
        let result = told(&program, tool, arguments, &[]);
        assert!(
            result.contains(if is_blocked { "Blocked by a hook" } else { "\nok:" }),
            "{result}"
        );
    }
}

#[test]
fn a_marketplaces_plugins_are_listed_and_one_can_be_chosen() {
    let plugins = json!([
        {"name": "tea", "source": "./plugins/tea"},
        {"name": "far", "source": {"source": "github", "repo": "a/b"}},
    ]);
    let program = agent()
        .file("shop/.claude-plugin/marketplace.json", json!({"plugins": plugins}).to_string())
        .file("shop/plugins/tea/commands/brew.md", "Boil.");
    let listed = json_of(&program, &["plugins", "--json", "--plugin-dir=shop"]);
    assert_eq!(listed[0]["commands"], json!(["tea:brew"]));
    let ran = program.run(&["tools", "--plugin-dir=shop"]);
    let choices = ran.stderr.replace('\\', "/");
    assert!(ran.code == 2 && choices.contains("--plugin-dir shop/plugins/tea"), "{ran}");
    assert!(choices.contains("far: it is kept elsewhere"), "{ran}");
    assert!(program.run(&["tools", "--plugin-dir=shop/plugins/tea"]).stdout.contains("load_skill"));
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;
    use crate::call;

    fn line(command: &str) -> Value {
        json!({"type": "command", "command": command})
    }

    fn recorder(event: &'static str) -> (&'static str, &'static str, Value) {
        (event, "", line("cat >> heard.jsonl"))
    }

    fn heard(program: &Program) -> Vec<Value> {
        let lines = fs::read_to_string(program.workspace().join("heard.jsonl")).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[test]
    fn a_prompt_hook_gets_what_was_typed_before_any_snippet_runs() {
        let hooks = [recorder("UserPromptSubmit"), ("UserPromptSubmit", "", refuses("No."))];
        let program = with_hooks(agent().file(".agent/commands/c.md", "!`touch ran`"), &hooks);
        play(&program, &[say("Done.")]);
        program.run_with_input(&["chat", "--mode=bypass"], "/context\n/c x\n");
        let prompts = heard(&program).into_iter().map(|moment| moment["prompt"].clone());
        assert_eq!(Vec::from_iter(prompts), ["/c x"]);
        assert!(!program.workspace().join("ran").exists());
    }

    #[test]
    fn one_session_outlasts_a_restart_and_starts_again_after_a_summary() {
        let briefs = ("SessionStart", "compact", line("echo Use tabs."));
        let program = with_hooks(agent(), &[recorder("SessionStart"), briefs]);
        play(&program, &[call("list_files", json!({})), say("One.")]);
        let id = json_of(&program, &["ask", "Go.", "--json"])["conversation"].take();
        let summary = json!({"when": compaction::SUMMARISER, "say": "I began."});
        play(&program, &[summary, json!({"when": "Go on.", "say": "Done."})]);
        let ran =
            program.run_with_input(&["chat", "--continue", "--wire"], "/compact\nGo on.\n/clear\n");
        assert!(ran.stderr.contains("[From a hook] Use tabs."), "{ran}");

        let heard = heard(&program);
        let starts =
            heard.iter().map(|it| (it["source"].as_str().unwrap(), it["session_id"] == id));
        let expected = [("startup", true), ("resume", true), ("compact", true), ("clear", false)];
        assert_eq!(Vec::from_iter(starts), expected);
    }

    #[test]
    fn an_agents_result_is_an_object() {
        let program = with_hooks(agent(), &[recorder("PostToolUse")]);
        play(&program, &[call("list_files", json!({})), say("Nothing.")]);
        told(&program, "run_agent", json!({"prompt": "Look."}), &[]);
        let [child, agent] = &heard(&program)[..] else { panic!("two calls were made") };
        assert!(child["agent_id"].is_string() && agent["agent_id"].is_null());
        assert_eq!(agent["tool_input"]["subagent_type"], "general-purpose");
        assert_eq!(agent["tool_response"]["status"], "completed");
        assert_eq!(
            agent["tool_response"]["content"],
            json!([{"type": "text", "text": "Nothing."}])
        );
    }

    #[test]
    fn a_mask_on_read_holds_in_a_search() {
        let mask = r#"sed -E 's/.*"content":("[^"]*").*/{"updatedToolOutput":\1}/; s/otter/***/'"#;
        let program = agent().file("a.txt", "pass=otter");
        let program = with_hooks(program, &[("PostToolUse", "Read", line(mask))]);
        let found = told(&program, "search_files", json!({"text": "pass"}), &[]);
        assert!(found.contains("a.txt:1: pass=***"), "{found}");
    }

    #[test]
    fn the_sandbox_lets_the_users_guard_run_and_a_plugin_keep_its_data() {
        if trust::sandbox::check().is_err() {
            return eprintln!("skipped: there is no sandbox");
        }
        let keeps = line(r#"echo 1 > "$CLAUDE_PLUGIN_DATA/n" && echo Kept. >&2; exit 2"#);
        let hooks = json!({"hooks": {"PreToolUse": [{"hooks": [keeps]}]}});
        let program = agent().file("kit/hooks/hooks.json", hooks.to_string());
        let guard = program.home().join("hooks/guard.sh");
        disk::write_atomic(&guard, b"echo Mine. >&2; exit 2").unwrap();
        let hooks = [("PreToolUse", "Bash", line(&format!("bash '{}'", guard.display())))];
        let program = with_hooks(program, &hooks);
        let flags = ["--sandbox", "--plugin-dir=kit"];
        let result = told(&program, "bash", json!({"command": "true"}), &flags);
        assert!(result.contains("Mine.") && result.contains("Kept."), "{result}");
    }
}
