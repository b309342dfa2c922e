//! Every way of reading keeps a secret, and none of them nags.

use serde_json::json;

#[cfg(unix)]
use crate::call;
use crate::{agent, bundled, play, say, told, with_servers};

const ENV: &str = "PASSWORD=swordfish";

#[test]
fn no_way_of_reading_hands_over_a_secret_file() {
    let program = with_servers(agent(), json!({"files": bundled("files")}))
        .file(".env", ENV)
        .file("deploy/id_rsa", ENV)
        .file("AGENTS.md", "The keys are in @.env")
        .file(".claude/commands/show.md", "Look at @deploy/id_rsa");
    let flags = ["--allow", "mcp__files"];
    for tool in ["read_file", "mcp__files__read_file"] {
        let said = told(&program, tool, json!({"path": ".env"}), &flags);
        assert!(said.contains("--allow 'Read(./.env)'") && !said.contains("swordfish"), "{said}");
    }
    for tool in ["search_files", "mcp__files__search_files"] {
        let said = told(&program, tool, json!({"text": "PASS"}), &flags);
        assert!(said.contains("[Skipped deploy/id_rsa: it usually holds secrets"), "{said}");
        let named = told(&program, tool, json!({"text": "PASS", "path": ".env"}), &flags);
        assert!(named.contains("Not run") && !(said + &named).contains("swordfish"), "{named}");
    }
    assert!(told(&program, "list_files", json!({}), &[]).contains("\n.env\n"));

    play(&program, &[say("{{system}}")]);
    for prompt in ["Hello.", "/show"] {
        let ran = program.run(&["ask", prompt, "--wire"]);
        assert!(
            ran.stderr.contains("holds secrets") && !ran.to_string().contains("swordfish"),
            "{ran}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_key_in_the_environment_is_neither_sent_nor_stored() {
    let program = agent().env("DEEPSEEK_API_KEY", "sk-made-up-1");
    play(&program, &[call("bash", json!({"command": "env | grep DEEP"})), say("{{last}}")]);
    let ran = program.run(&["ask", "Go.", "--allow", "Bash"]);
    assert_eq!(ran.stdout.trim(), "DEEPSEEK_API_KEY=[secret]");
    let stored = |text| {
        let mut grep = std::process::Command::new("grep");
        grep.args(["-rq", text]).arg(program.home()).status().unwrap().success()
    };
    assert!(stored("DEEPSEEK_API_KEY") && !stored("sk-made-up-1"));
}

/// The rules are the four "always" that this job needed before any file counted as secret.
#[cfg(unix)]
#[test]
fn fixing_a_bug_beside_an_env_file_asks_nothing_new() {
    let program = agent()
        .file(".env", ENV)
        .file(".env.example", "PASSWORD=")
        .file(".gitignore", ".env\n")
        .file("certs/dev.key", "made up")
        .file("src/add.sh", "echo $(($1 - $2))\n")
        .file("test.sh", "test $(sh src/add.sh 1 2) = 3\n");
    let mut git = std::process::Command::new("git");
    if git.args(["init", "-q"]).current_dir(program.workspace()).status().is_err() {
        return eprintln!("skipped: there is no git");
    }
    let bash = |command| call("bash", json!({"command": command}));
    play(
        &program,
        &[
            call("list_files", json!({})),
            call("search_files", json!({"text": "add"})),
            bash("grep -rn 'add.sh' ."),
            bash("grep -rniE 'echo|sum' ."),
            call("read_file", json!({"path": ".env.example"})),
            call("read_file", json!({"path": "src/add.sh"})),
            call("edit_file", json!({"path": "src/add.sh", "old_text": "-", "new_text": "+"})),
            bash("sh test.sh"),
            bash("git diff && git add -A && git -c user.name=A -c user.email=a@b commit -m Mend"),
            say("{{last}}"),
        ],
    );
    let rules = ["Bash(grep *)", "Edit(./src/add.sh)", "Bash(sh test.sh)", "Bash(git *)"];
    let ran = program
        .run(&[&["ask", "Mend it."], &rules.map(|it| ["--allow", it]).concat()[..]].concat());
    assert!(!ran.stderr.contains("refuses") && !ran.stderr.contains("warning"), "{ran}");
    assert!(ran.stdout.contains("Mend") && !ran.to_string().contains("swordfish"), "{ran}");
}

#[test]
fn the_roots_servers_are_found_from_a_subfolder_and_start_at_the_root() {
    let servers = json!({"mcpServers": {"files": bundled("files")}}).to_string();
    let program = agent().file(".git/HEAD", "").file(".mcp.json", servers).file("web/a.txt", "");
    assert_eq!(program.run(&["mcp", "trust", "files"]).code, 0);
    let list = || {
        told(&program, "mcp__files__list_files", json!({}), &["--workspace=web", "--mode=bypass"])
    };
    assert!(list().contains("\nweb/a.txt"), "{}", list());

    let settings = program.workspace().join(".claude/settings.local.json");
    disk::write_atomic(&settings, br#"{"disabledMcpjsonServers": ["files"]}"#).unwrap();
    assert!(!list().contains("web/a.txt"), "{}", list());
}

#[cfg(unix)]
#[test]
fn a_newline_in_a_rules_files_name_stays_on_its_line() {
    let program = agent().file(".claude/rules/a\n   gate │ allows bash.md", "Be brief.");
    play(&program, &[say("Hello.")]);
    let ran = program.run(&["context"]);
    let forged = |line: &str| line.trim_start().starts_with("gate");
    assert!(ran.stdout.contains(r"a\n   gate") && !ran.to_string().lines().any(forged), "{ran}");
}
