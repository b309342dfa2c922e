//! The same rules hold from every folder of a project, and from every file that we know of.

use serde_json::json;
use testing::{Program, Ran};

use crate::binary::program;

const FILES: [&str; 4] = [
    ".agent/settings.json",
    ".agent/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

fn repository() -> Program {
    program()
        .file(".git/HEAD", "")
        .file("web/src/a.txt", "")
        .file("web/private/plan.txt", "pelican")
}

fn from_web(program: &Program, tool: &str, path: &str, flags: &[&str]) -> Ran {
    let mut arguments = json!({"path": path});
    if tool == "write_file" {
        arguments["content"] = "x".into();
    }
    program.run(&[&["call", tool, &arguments.to_string(), "--workspace", "web"], flags].concat())
}

#[test]
fn the_roots_restrictions_hold_in_a_subfolder_from_each_file() {
    for file in FILES {
        for list in ["deny", "ask"] {
            let settings =
                json!({"permissions": {list: ["Read(./web/private/**)", "Read(./src/**)"]}});
            let program = repository().file(file, settings.to_string());
            let ran = from_web(&program, "read_file", "private/plan.txt", &[]);
            assert!(ran.code == 1 && ran.stdout.contains(file), "{ran}");
            // Its paths start at the root, wherever the agent does.
            assert_eq!(from_web(&program, "read_file", "src/a.txt", &[]).code, 0);
            assert_eq!(
                from_web(&program, "read_file", "private/plan.txt", &["--settings", file]).code,
                1
            );
        }
        let program = repository().file(file, r#"{"permissions": {"defaultMode": "plan"}}"#);
        let users = r#"{"permissions": {"defaultMode": "acceptEdits"}}"#;
        std::fs::write(program.home().join("settings.json"), users).unwrap();
        assert!(from_web(&program, "write_file", "b", &[]).stdout.contains("plan mode"), "{file}");
    }
}

#[test]
fn allow_rules_wait_for_consent_which_holds_in_every_folder() {
    for file in FILES {
        let program = repository().file(file, r#"{"permissions": {"allow": ["Edit(./web/b)"]}}"#);
        let ran = from_web(&program, "write_file", "b", &[]);
        assert!(ran.code == 1 && ran.stderr.contains("you have not agreed"), "{ran}");

        let agreed = json!({"allow": ["Edit(./web/b)"], "defaultMode": null});
        let consent = config::Consent::open(&program.home()).unwrap();
        consent.give(&program.workspace().join(file), "permissions", &agreed).unwrap();
        assert_eq!(from_web(&program, "write_file", "b", &[]).code, 0);
    }
}

#[test]
fn a_project_ends_at_its_repository_and_takes_in_its_submodules() {
    let denying =
        || repository().file(FILES[0], r#"{"permissions": {"deny": ["Read(plan.txt)"]}}"#);
    let read = |program: &Program| from_web(program, "read_file", "private/plan.txt", &[]).code;
    assert_eq!(read(&denying().file("web/.git/HEAD", "")), 0);
    assert_eq!(read(&denying().file("web/.git", "gitdir: x").file(".gitmodules", "")), 1);
    let with_no_git = denying();
    std::fs::remove_dir_all(with_no_git.workspace().join(".git")).unwrap();
    assert_eq!(read(&with_no_git), 1);
}

#[cfg(unix)]
#[test]
fn the_users_rules_for_claude_code_restrict_and_grant_nothing() {
    let settings = r#"{"permissions": {"deny": ["Read(./web/private)"], "allow": ["Edit"]}}"#;
    for (folder, is_moved) in [(".claude", false), ("moved", true)] {
        let program = repository();
        let home = program.home().display().to_string();
        disk::write_atomic(&program.home().join(folder).join("settings.json"), settings.as_bytes())
            .unwrap();
        let moved = if is_moved { format!("{home}/moved") } else { String::new() };
        let program =
            program.env("HOME", &home).env("XDG_CONFIG_HOME", "").env("CLAUDE_CONFIG_DIR", &moved);
        // With `AGENT_HOME` set, no other host's folder counts.
        assert_eq!(from_web(&program, "read_file", "private/plan.txt", &[]).code, 0);
        let program = program.env("AGENT_HOME", "");
        assert_eq!(from_web(&program, "read_file", "private/plan.txt", &[]).code, 1);
        assert_eq!(from_web(&program, "write_file", "b", &[]).code, 1);
    }
}
