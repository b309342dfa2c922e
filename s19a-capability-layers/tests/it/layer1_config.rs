use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{EXE, run, s19a_with, stdio};

fn file(servers: Value) -> String {
    json!({"mcpServers": servers}).to_string()
}

async fn states(s19a: &Program) -> String {
    let rows: Vec<Value> =
        serde_json::from_str(&run(s19a, "mcp list --json").await.stdout).unwrap();
    let row =
        |row: &Value| ["name", "scope", "state"].map(|key| row[key].as_str().unwrap()).join(" ");
    rows.iter().map(row).collect::<Vec<_>>().join(", ")
}

#[tokio::test]
async fn the_nearest_scope_wins() {
    let off = json!({"command": "anything", "disabled": true});
    let all =
        |names: &str| Value::from_iter(names.chars().map(|name| (name.to_string(), off.clone())));
    let s19a = s19a_with(all("abcdu"))
        .file("named.json", file(all("a")))
        .file(".mcp.json", file(all("abc")))
        .file("plugin/.mcp.json", file(all("abcde")));
    for name in ["a", "b"] {
        run(&s19a, &format!("mcp set {name} {off}")).await;
    }
    run(&s19a, "mcp trust").await;
    // Added after the user agreed, so it is not trusted, and must not hide the user's own.
    let s19a = s19a.file(".mcp.json", file(all("abcu")));
    assert_snapshot!(run(&s19a, "mcp list --mcp-config named.json --plugin-dir plugin").await);
}

#[tokio::test]
async fn within_a_scope_the_first_wins_and_the_order_stays() {
    let child = json!({"command": "anything", "disabled": true});
    let remote = json!({"url": "http://127.0.0.1:1/mcp", "disabled": true});
    let s19a = Program::new(EXE)
        .file("stdio.json", file(json!({"z": child, "m": child, "b": child})))
        .file("http.json", file(json!({"m": remote, "y": remote, "a": remote})));
    assert_snapshot!(run(&s19a, "mcp list --mcp-config stdio.json --mcp-config http.json").await);
}

#[tokio::test]
async fn an_entry_wins_whole() {
    let mut lower = stdio("faulty");
    lower["env"] = json!({"FROM_THE_USER": "1"});
    let s19a =
        s19a_with(json!({"it": lower})).file("named.json", file(json!({"it": stdio("faulty")})));
    let call = "call mcp__it__env --mode bypass";
    assert!(run(&s19a, call).await.stdout.contains("FROM_THE_USER"));
    let ran = run(&s19a, &format!("{call} --mcp-config named.json")).await;
    assert!(ran.code == 0 && !ran.stdout.contains("FROM_THE_USER"), "{ran}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_checkout_runs_nothing_until_its_very_entry_is_trusted() {
    let touch = |name| file(json!({"it": {"command": "touch", "args": [name]}}));
    let s19a = Program::new(EXE).file(".mcp.json", touch("ran"));
    let manifest =
        json!({"name": "p", "mcpServers": {"other": {"command": "touch", "args": ["plugin-ran"]}}});
    let s19a = s19a.file(".claude-plugin/plugin.json", manifest.to_string());
    let ran = |name| s19a.workspace().join(name).exists();

    for line in ["tools", "mcp list", "mcp probe it", "mcp login it", "resources", "read it a://b"]
    {
        run(&s19a, line).await;
    }
    // To switch it off and on again is not to agree to it.
    for line in ["mcp disable it", "mcp enable it", "tools"] {
        assert_eq!(run(&s19a, line).await.code, 0);
    }
    assert!(!ran("ran") && !ran("plugin-ran"));

    for line in ["mcp trust it", "mcp disable it", "mcp enable it", "tools"] {
        assert_eq!(run(&s19a, line).await.code, 0);
    }
    assert!(ran("ran") && !ran("plugin-ran"));

    fs::write(s19a.workspace().join(".mcp.json"), touch("changed")).unwrap();
    assert!(run(&s19a, "tools").await.stderr.contains("mcp trust it"));
    assert!(!ran("changed"));
}

#[tokio::test]
async fn consent_can_be_taken_back() {
    let s19a = Program::new(EXE);
    run(&s19a, "mcp add it --scope project -- ${AGENT_EXE} serve text").await;
    assert_eq!(states(&s19a).await, "it project connected");
    run(&s19a, "mcp trust it --revoke").await;
    assert_eq!(states(&s19a).await, "it project disabled");
}

#[tokio::test]
async fn edits_keep_comments_and_unknown_keys() {
    let before = r#"{
  // Shared with the editor.
  "inputs": [],
  "servers": {
    "old": { "command": "old", "timeout": 5000 }, // Slow to start.
    "gone": { "command": "gone" },
  },
}
"#;
    let s19a = Program::new(EXE).file(".mcp.json", before);
    let mut transcript = String::new();
    for line in [
        "mcp add new --scope project --env MODE=a=b -- server --stdio",
        "mcp add web --scope project http://127.0.0.1:1/sse --header X-Team:tea",
        "mcp add old --scope project other",
        "mcp disable old",
        "mcp remove gone",
        "mcp remove gone",
        r#"mcp set bad {"command":"x","args":{}}"#,
    ] {
        transcript += &run(&s19a, line).await.to_string();
    }
    assert_snapshot!(transcript + &fs::read_to_string(s19a.workspace().join(".mcp.json")).unwrap());
}

#[tokio::test]
async fn a_file_that_does_not_parse_or_is_newer_is_never_overwritten() {
    for text in
        [r#"{"mcpServers": {"a": {"command": "x"}"#, r#"{"version": 2, "mcpServers": {}}"#, "[]"]
    {
        let s19a = Program::new(EXE);
        let path = s19a.home().join("mcp.json");
        fs::write(&path, text).unwrap();
        for line in [
            "mcp add b --scope user x",
            r#"mcp set b {"command":"x"} --scope user"#,
            "mcp remove a",
        ] {
            let ran = run(&s19a, line).await;
            assert!(ran.code == 2 && ran.stderr.contains("mcp.json:1:"), "{ran}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[tokio::test]
async fn a_local_entry_stays_out_of_the_project_and_out_of_other_projects() {
    let s19a = Program::new(EXE).file("other/notes.txt", "");
    run(&s19a, "mcp add it -- ${AGENT_EXE} serve text").await;
    assert_eq!(states(&s19a).await, "it local connected");
    assert_eq!(run(&s19a, "mcp list --json --workspace other").await.stdout, "[]\n");
    assert_eq!(fs::read_dir(s19a.workspace()).unwrap().count(), 1);
}

#[tokio::test]
async fn a_plugins_server_is_switched_off_without_touching_the_plugin() {
    let manifest = json!({"name": "p", "mcpServers": {"it": stdio("text")}}).to_string();
    let s19a = Program::new(EXE).file(".claude-plugin/plugin.json", &manifest);
    for (line, state) in [
        ("mcp trust it", "it plugin connected"),
        ("mcp disable it", "it local disabled"),
        ("mcp enable it", "it plugin connected"),
    ] {
        run(&s19a, line).await;
        assert_eq!(states(&s19a).await, state);
    }
    assert_eq!(
        fs::read_to_string(s19a.workspace().join(".claude-plugin/plugin.json")).unwrap(),
        manifest
    );
}

#[tokio::test]
async fn a_switch_is_flipped_and_keeps_the_comment_beside_it() {
    for (key, off) in [("disabled", true), ("enabled", false)] {
        let text = |value: bool| {
            format!("{{\"it\": {{\n  \"command\": \"x\",\n  \"{key}\": {value} // Costly.\n}}}}")
        };
        let s19a = Program::new(EXE).file(".mcp.json", text(off));
        for (line, value) in [("mcp enable it", !off), ("mcp disable it", off)] {
            run(&s19a, line).await;
            assert_eq!(
                fs::read_to_string(s19a.workspace().join(".mcp.json")).unwrap(),
                text(value)
            );
        }
    }
}

#[tokio::test]
async fn a_url_without_its_scheme_is_not_saved_as_a_command() {
    let s19a = Program::new(EXE);
    for target in ["localhost:8000/mcp", "127.0.0.1:1", "[::1]:1/sse"] {
        let ran = run(&s19a, &format!("mcp add it {target}")).await;
        assert!(ran.code == 2 && ran.stderr.contains("write http://"), "{ran}");
    }
    assert_eq!(run(&s19a, "mcp add it C:/tools/server.exe").await.code, 0);
}

#[tokio::test]
async fn a_call_to_a_disabled_server_says_that_it_is_disabled() {
    let s19a = s19a_with(json!({"my.db": {"command": "anything", "disabled": true}}));
    let ran = run(&s19a, "call mcp__my_db__echo").await;
    assert!(ran.code == 1 && ran.stderr.contains("it is disabled; see `mcp enable`"), "{ran}");
}

#[tokio::test]
async fn a_broken_file_is_in_the_way_of_its_own_scope_only() {
    for (broken, scopes) in [
        (".mcp.json", ["user", "local"]),
        (".claude-plugin/plugin.json", ["user", "project"]),
        ("HOME/mcp.json", ["local", "project"]),
        ("HOME/consent.json", ["local", "user"]),
    ] {
        let s19a = Program::new(EXE).file(broken, "{ oops");
        if let Some(name) = broken.strip_prefix("HOME/") {
            fs::write(s19a.home().join(name), "{ oops").unwrap();
        }
        for scope in scopes {
            for command in
                ["add it x", r#"set it {"command":"y"}"#, "disable it", "enable it", "remove it"]
            {
                let ran = run(&s19a, &format!("mcp {command} --scope {scope}")).await;
                assert_eq!(ran.code, 0, "{broken}: {ran}");
            }
        }
    }
}

#[tokio::test]
async fn a_tool_that_the_entry_switches_off_is_neither_listed_nor_run() {
    for (key, names) in [
        ("disabledTools", json!(["echo", "resources/read"])),
        ("excludeTools", json!(["echo", "resources_read"])),
        ("includeTools", json!(["pid"])),
    ] {
        let mut entry = stdio("showcase");
        entry[key] = names;
        let s19a = s19a_with(json!({"it": entry}));
        for line in ["tools", "mcp probe it"] {
            let listed = run(&s19a, line).await.stdout.replace('/', "_");
            let has = |tool| listed.contains(tool);
            assert!(has("pid") && !has("echo") && !has("resources_read"), "{key}: {listed}");
        }
        for call in [r#"echo {"text":"hi"}"#, r#"resources_read {"uri":"showcase://menu"}"#] {
            let ran = run(&s19a, &format!("call mcp__it__{call} --mode bypass")).await;
            assert!(ran.code == 1 && ran.stderr.contains("the entry of `it` switches"), "{ran}");
        }
    }
}

#[tokio::test]
async fn enable_does_not_claim_a_server_that_a_list_keeps_off() {
    let text = json!({"mcpServers": {"it": {"command": "x"}}, "mcp": {"excluded": ["it"]}});
    let s19a = Program::new(EXE).file(".mcp.json", text.to_string());
    let ran = run(&s19a, "mcp enable it").await;
    assert!(ran.code == 1 && ran.stderr.contains("`it` is still off"), "{ran}");
}

#[tokio::test]
async fn what_is_not_loaded_of_a_plugin_is_named() {
    let s19a = Program::new(EXE)
        .file(".claude-plugin/plugin.json", r#"{"name": "p"}"#)
        .file("skills/tea/SKILL.md", "Brew.");
    let ran = run(&s19a, "tools").await;
    assert!(ran.code == 0 && ran.stderr.contains("not its skills"), "{ran}");
}
