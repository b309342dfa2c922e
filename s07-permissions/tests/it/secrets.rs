//! What is read goes to the vendor, so a file that usually holds secrets asks.

use s02_tools::{Change, Effect};
use s07_permissions::Mode;
use s07_permissions::Verdict::{Allow, Ask};
#[cfg(unix)]
use serde_json::json;

#[cfg(unix)]
use crate::binary::program;
use crate::{MODES, Project, expect, run};

#[test]
fn a_secret_file_asks_in_every_mode_and_its_example_does_not() {
    let project = Project::new().with(&["venv/.env/lib/site.py"]);
    let secret = [".env", "a/.ENV.local", "prod.env", "id_rsa", "tls/server.key", ".aws/config"];
    let free =
        [".env.example", ".env.local.sample", "id_rsa.pub", "src/env.rs", "venv/.env/lib/site.py"];
    for mode in MODES {
        let policy = project.policy(mode, &[]);
        expect(&policy, Ask, secret.map(|path| project.read(path)));
        expect(&policy, Allow, free.map(|path| project.read(path)));
    }
}

#[test]
fn only_a_rule_that_names_it_allows_it() {
    let project = Project::new().with(&["key.pem", "credentials.json"]);
    let wide =
        ["Read", "Read(**)", "Read(*.json)", "Read(.*)", "Read(./)", "read_file", "Edit(.env)"];
    for rule in wide {
        let policy = project.policy(Mode::Default, &[&format!("allow {rule}")]);
        expect(&policy, Ask, [".env", "credentials.json"].map(|path| project.read(path)));
    }
    for (rule, path) in [
        ("Read(.env)", ".env"),
        ("Read(./.env)", ".env"),
        ("read_file(.env*)", ".env"),
        ("Read(*.pem)", "key.pem"),
        ("Read(.ssh/**)", ".ssh/config"),
    ] {
        let policy = project.policy(Mode::Default, &[&format!("allow {rule}")]);
        expect(&policy, Allow, [project.read(path)]);
        expect(&policy, Ask, [project.read("credentials.json")]);
    }
    let policy = project.policy(Mode::Default, &["allow Bash(cat *)", "allow Bash(source .env)"]);
    expect(&policy, Allow, [run("source .env")]);
    expect(&policy, Ask, [run("cat .env")]);
    assert_eq!(policy.rules_to_allow("bash", &run("cat .e*")), ["Read(./.env)"]);
}

#[test]
fn a_shell_line_is_no_way_round() {
    let project = Project::new().with(&["deploy/key.pem"]);
    let policy = project.policy(Mode::Bypass, &["allow Bash"]);
    let showing = [
        "cat .env",
        "base64 < .env",
        "dd if=.env",
        "cp .env notes.txt",
        "cat deploy/*",
        "head {notes.txt,.env}",
        "git show HEAD:.env",
        "grep -r PASS .",
        "grep -rih 'password\\|token' .",
        "grep -rE '^[A-Z]+=' deploy",
        "grep -rv nothing .",
        "grep -r \"$word\" .",
        "rg sword",
        "find . -name .env -exec cat {} ';'",
    ];
    expect(&policy, Ask, showing.map(run));
    let quiet = [
        "ls -a; wc -l .env",
        "cat *",
        "grep -rn 'fn main(' .",
        "grep -r PASS . --include='*.txt'",
        "jq -r --arg a b .api.key notes.txt",
        "cp .env.example new/.env",
        "rm -r deploy",
    ];
    expect(&policy, Allow, quiet.map(run));
}

#[cfg(unix)]
#[test]
fn nor_is_a_link() {
    let project = Project::new();
    project.link("innocent", ".env");
    expect(&project.policy(Mode::Bypass, &[]), Ask, [project.read("innocent"), run("cat i*")]);
}

#[test]
fn what_may_not_be_read_is_not_replaced_unasked() {
    let project = Project::new().with(&["private/plan.txt"]);
    for rules in [&["deny Read(private/**)"][..], &["ask Read(plan.txt)", "allow Edit"]] {
        let policy = project.policy(Mode::Bypass, rules);
        expect(&policy, Ask, [".env", "private/plan.txt"].map(|path| project.write(path)));
        expect(
            &policy,
            Ask,
            ["> private/plan.txt", "rm -r private", "rm private/*", "rm .env"].map(run),
        );
        expect(&policy, Allow, ["private/new.txt", "new/.env"].map(|path| project.write(path)));
    }
    let change = Change::Part { old: "s".into(), new: "S".into() };
    let edit = Effect::Write { path: project.workspace.root().join(".env"), change };
    expect(&project.policy(Mode::AcceptEdits, &[]), Ask, [edit.clone()]);
    expect(
        &project.policy(Mode::Default, &["allow Edit(.env)"]),
        Allow,
        [edit, project.write(".env")],
    );
}

#[cfg(unix)]
#[test]
fn the_users_own_secrets_ask_when_the_workspace_is_the_home_folder() {
    let secret = [
        ".ssh/config",
        ".config/gh/hosts.yml",
        ".claude.json",
        "own/tokens.json",
        "own/a/journal.jsonl",
    ];
    let free = ["notes.txt", "own/AGENTS.md", "own/skills/tea/steps.txt"];
    let program = secret.iter().chain(&free).fold(program(), |it, file| it.file(file, "swordfish"));
    let home = program.workspace().display().to_string();
    let program = program.env("HOME", &home).env("AGENT_HOME", &format!("{home}/own"));
    for file in secret.iter().chain(&free) {
        let ran = program.run(&["call", "read_file", &json!({"path": file}).to_string()]);
        assert_eq!(ran.stdout.contains("swordfish"), free.contains(file), "{ran}");
    }
    let write = json!({"path": ".config/fish/config.fish", "content": "x"}).to_string();
    assert_eq!(program.run(&["call", "write_file", &write, "--mode=accept-edits"]).code, 1);
}

#[cfg(unix)]
#[test]
fn a_command_gets_a_key_and_its_result_does_not() {
    let program =
        program().env("DEEPSEEK_API_KEY", "sk-made-up-1").file("a.conf", "key = sk-made-up-1");
    let call = |tool, arguments: serde_json::Value| {
        program.run(&["call", tool, &arguments.to_string(), "--mode=bypass"])
    };
    let ran = call("bash", json!({"command": "env | grep DEEP; echo ${#DEEPSEEK_API_KEY}"}));
    assert!(ran.stdout.contains(r"DEEPSEEK_API_KEY=[secret]\n12"), "{ran}");
    assert!(call("read_file", json!({"path": "a.conf"})).stdout.contains("key = [secret]"));

    let ran = call("write_file", json!({"path": "a.conf", "content": "key = [secret]\nport = 1"}));
    assert!(ran.code == 1 && ran.stdout.contains("Use edit_file"), "{ran}");
    let kept = std::fs::read_to_string(program.workspace().join("a.conf")).unwrap();
    assert_eq!(kept, "key = sk-made-up-1");
}
