use serde_json::{Value, json};
use testing::Program;

fn program() -> Program {
    Program::new(env!("CARGO_BIN_EXE_subagents"))
}

/// The parent starts `agent`, which makes one call. Each then repeats its result.
fn delegating(agent: &str, tool: &str, arguments: Value) -> Program {
    let turns = json!([
        {"calls": [{"name": "run_agent", "arguments": {"agent": agent, "prompt": "Do it."}}]},
        {"calls": [{"name": tool, "arguments": arguments}]},
        {"say": "{{1}}"},
        {"say": "{{1}}"},
    ]);
    program().file("script.json", json!({"in_order": true, "turns": turns}).to_string())
}

fn ask<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["ask", "Go.", "--model", "script:script.json"], flags].concat()
}

#[test]
fn the_demo_runs_and_leaves_nothing_behind() {
    let program = program();
    insta::assert_snapshot!("demo", program.run(&[]));
    assert!(program.left_nothing());
}

#[test]
fn payoff_the_parent_stays_small() {
    let ran = program().run(&["payoff"]);
    assert_eq!(ran.code, 0, "{ran}");
    insta::assert_snapshot!("payoff", ran);
}

#[test]
fn a_plugins_agent_uses_its_plugins_server_through_the_gate() {
    let agent = "---\nname: counter\ndescription: Counts. Example: \"how long?\"\n\
        tools: Glob, Read, WebFetch, mcp__plugin_kit_text__count\ndisallowedTools: wirte_file\nmodel: sonnet\ncolor: red\n---\nCount.";
    let server = r#"{"text": {"command": "${AGENT_EXE}", "args": ["serve", "text"]}}"#;
    let program = delegating("kit:counter", "mcp__text__count", json!({"text": "a b c"}))
        .file("kit/agents/counter.md", agent)
        .file("kit/commands/count.md", "Count.")
        .file("kit/.mcp.json", server);
    assert!(program.run(&ask(&["--plugin-dir", "kit"])).stdout.contains("nobody to ask"));
    insta::assert_snapshot!(program.run(&ask(&["--plugin-dir", "kit", "--allow", "mcp__text"])));
}

#[test]
fn rules_and_plan_mode_decide_whether_a_child_starts() {
    let run = |agent, flags| {
        let program =
            delegating(agent, "read_file", json!({"path": "a.txt"})).file("a.txt", "pelican");
        program.run(&ask(flags)).stderr.contains(&format!("[{agent} 1] Do it."))
    };
    assert!(run("general-purpose", &[]) && run("Explore", &["--mode", "plan"]));
    assert!(!run("general-purpose", &["--mode", "plan"]));
    for flags in &[["--deny", "run_agent"], ["--deny", "Task"], ["--deny", "Agent(Explore)"]] {
        assert!(!run("Explore", flags), "{flags:?}");
    }
}

#[test]
fn max_depth_takes_the_tool_from_a_child() {
    let program = delegating("general-purpose", "run_agent", json!({"prompt": "Again."}));
    let ran = program.run(&ask(&["--max-depth", "1"]));
    assert_eq!(ran.stdout, "Not run: this agent has no tool `run_agent`.\n");
}

#[test]
fn a_childs_steps_are_in_the_trace_under_its_name() {
    let program = delegating("Explore", "read_file", json!({"path": "a.txt"})).file("a.txt", "");
    assert_eq!(program.run(&ask(&["--trace", "run.html"])).code, 0);
    let page = std::fs::read_to_string(program.workspace().join("run.html")).unwrap();
    assert!(page.contains(r#""Explore 1""#));
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_childs_command() {
    let command = json!({"command": "echo $$ > pid; exec sleep 600"});
    let program = delegating("general-purpose", "bash", command);
    let args = ask(&["--allow", "Bash", "--allow", "Edit"]);
    let running = program.command(&args).spawn().unwrap();
    let pid = || std::fs::read_to_string(program.workspace().join("pid")).ok()?.trim().parse().ok();
    testing::eventually("the command starts", || pid().is_some());
    testing::signal(running.id(), "INT");
    let ran = program.ran(&args, running.wait_with_output().unwrap());
    assert_eq!(ran.code, 130, "{ran}");
    assert!(ran.stderr.contains("run_agent: cancelled"), "{ran}");
    testing::eventually("the command ends", || !testing::is_alive(pid().unwrap()));
}
