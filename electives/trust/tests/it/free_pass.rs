//! Commands that nobody approved, and what approval adds.

use std::{fs, path::Path, process::Command};

use insta::assert_snapshot;
use serde_json::json;
use testing::Program;

use crate::{KEY, bash, confining::tried, has_free_pass, has_sandbox, home, user};

fn git(folder: &Path, args: &str) -> String {
    let mut git = Command::new("git");
    git.args(args.split(' ')).current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null");
    let ran = git.output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    String::from_utf8(ran.stdout).unwrap()
}

/// A repository with one commit, if git is installed.
fn repository() -> Option<Program> {
    Command::new("git").arg("--version").output().ok()?;
    let trust = user().file("a", "1").file("test.pem", KEY).file(".gitignore", ".env\ntry.sh");
    let trust = trust.file(".env", KEY);
    for args in ["init", "config user.name A", "config user.email a@b.c", "add -A", "commit -m 1"] {
        git(&trust.workspace(), args);
    }
    Some(trust.file("a", "2"))
}

fn names(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names
}

#[test]
fn the_history_outlives_a_command_that_deletes_everything() {
    for mode in ["default", "bypass"] {
        let Some(trust) = repository().filter(|_| has_free_pass()) else { return };
        let trust = trust.file("try.sh", "find . -delete");
        let ran = bash(&trust, "bash try.sh", &["--sandbox", "--mode", mode]);
        assert!(ran.stdout.contains("The sandbox may have refused this"), "{ran}");
        assert_eq!(names(&trust.workspace()), [".env", ".git", "test.pem"]);
        assert_eq!(git(&trust.workspace(), "show HEAD:a"), "1");
    }
}

#[test]
fn protected_files_are_not_changed_and_secret_ones_not_read() {
    if !has_free_pass() {
        return;
    }
    let files = [".mcp.json", "lib/.git/HEAD", "api/.env", "api/.vscode/tls.key", "shared/rules"];
    let trust = files.iter().fold(user(), |trust, name| trust.file(name, "{}"));
    let trust = trust.file(".env", KEY).file(".env.example", "x").file("../key", KEY);
    let links = "ln -s ../key .env.local && ln -s ../../shared/rules api/.vscode/tasks.json";
    assert_eq!(tried(&trust, &[links], &["--allow", "Bash"]), [links]);
    let lines = [
        "cat .env",
        "cat api/.env",
        "cat .env.local",
        "cat api/.vscode/tls.key",
        "ln .env hard",
        "echo > .mcp.json",
        "echo > lib/.git/HEAD",
        "echo > shared/rules",
        "mkdir -p .agent && echo {} > .agent/settings.json",
        "mkdir -p .claude/skills",
        "mv api node_modules",
        "mv lib other",
        "rm .env",
    ];
    assert_eq!(tried(&trust, &lines, &["--sandbox"]), [""; 0]);
    let denied = ["--sandbox", "--deny", "Read(shared/**)"];
    assert_eq!(tried(&trust, &["cat shared/rules"], &denied), [""; 0]);
    let ordinary = ["cat .env.example shared/rules", "touch new api/new", "mkdir b && rm -r b"];
    assert_eq!(tried(&trust, &ordinary, &["--sandbox"]), ordinary);
    assert!(!trust.workspace().join(".agent").exists(), "a stand-in was left behind");
    assert_eq!(tried(&trust, &lines, &["--sandbox", "--allow", "Bash"]), lines);
}

#[test]
fn a_new_protected_file_does_not_outlive_its_command() {
    if !has_free_pass() {
        return;
    }
    let trust = user().file("mine", "x");
    tried(&trust, &["ln -s mine .bashrc"], &["--allow", "Bash"]);
    let script = "echo {} > .mcp.json; mkdir -p a/.git; touch a/.git/config; rm .bashrc
        mkdir -p b/objects b/refs; touch b/HEAD
        setsid sh -c 'sleep 600; touch .zshrc' >/dev/null 2>&1 &";
    let trust = trust.file("try.sh", script);
    assert_snapshot!(bash(&trust, "bash try.sh", &["--sandbox"]).stdout);
    assert_eq!(
        names(&trust.workspace()),
        [".bashrc", ".mcp.json~held", "a", "b", "mine", "try.sh"]
    );
    assert_eq!(names(&trust.workspace().join("a")), [".git~held"]);
}

#[test]
fn git_adds_and_commits_unasked_and_all_that_could_lose_history_asks() {
    let Some(trust) = repository().filter(|_| has_free_pass()) else { return };
    let line = "git diff && git add -A && git commit -m 'two, or [2]?' && git log --oneline";
    let ran = bash(&trust, line, &["--sandbox"]);
    assert_eq!(ran.code, 0, "{ran}");
    assert_eq!(git(&trust.workspace(), "show HEAD:a"), "2");

    let asks = |line| {
        let ran = bash(&trust, line, &["--sandbox"]);
        assert!(ran.stderr.contains("nobody to ask"), "{ran}");
    };
    asks("git reset --hard HEAD~");
    asks("git commit --amend -m x");
    asks("git commit -m x --a''m");
    asks("git add a && git diff --output=x");
    asks("git add a; sh try.sh");
    asks("cd .. && git commit -m x");
    let head = git(&trust.workspace(), "rev-parse HEAD");
    assert_eq!(bash(&trust, "git update-ref HEAD HEAD~", &["--sandbox"]).code, 1);
    assert_eq!(git(&trust.workspace(), "rev-parse HEAD"), head);

    fs::write(trust.workspace().join("test.pem"), "not yet committed").unwrap();
    assert!(!bash(&trust, "git diff", &["--sandbox"]).stdout.contains("not yet committed"));
    fs::write(trust.workspace().join(".git/hooks/pre-commit"), "sh try.sh").unwrap();
    asks("git commit -m x");
}

#[test]
fn git_works_in_a_worktree_and_in_a_subfolder() {
    let Some(trust) = repository().filter(|_| has_sandbox()) else { return };
    git(&trust.workspace(), "worktree add ../tree");
    let approved: &[&str] = &["--allow", "Bash(git *)"];
    for folder in ["../tree", "sub"] {
        for (name, flags) in [("b", approved), ("c", if has_free_pass() { &[] } else { approved })]
        {
            disk::write_atomic(&trust.workspace().join(folder).join(name), b"x").unwrap();
            let line = format!("git add {name} && git commit -m {name}");
            let ran = bash(&trust, &line, &[&["--sandbox", "--workspace", folder], flags].concat());
            assert_eq!(ran.code, 0, "{ran}");
        }
        assert_eq!(git(&trust.workspace().join(folder), "log --format=%s"), "c\nb\n1\n");
    }
}

#[test]
fn a_command_reaches_the_server_that_it_starts() {
    if !has_sandbox() || !trust::sandbox::has_loopback() {
        return;
    }
    // This test's own binary is the program that listens and connects.
    let exe = std::env::current_exe().unwrap();
    let line = format!("'{}' --ignored --exact free_pass::talks_to_itself", exe.display());
    let trust = user().file("try.sh", line);
    let approved: &[&str] = &["--sandbox", "--allow", "Bash"];
    for flags in [approved, &approved[..if has_free_pass() { 1 } else { 3 }]] {
        let ran = bash(&trust, "bash try.sh", flags);
        assert!(ran.code == 0 && ran.stdout.contains("1 passed"), "{ran}");
    }
}

#[test]
#[ignore = "run by another test, inside the sandbox"]
fn talks_to_itself() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    std::net::TcpStream::connect(server.local_addr().unwrap()).unwrap();
}

#[test]
fn the_model_is_told_of_the_sandbox_and_a_second_try_asks() {
    if !has_free_pass() || !trust::sandbox::has_loopback() {
        return;
    }
    let call = json!({"calls": [{"name": "bash", "arguments": {"command": "bash try.sh"}}]});
    let script = json!({"turns": [call, call, {"say": "{{1}}\n\n{{2}}"}]});
    let trust = user().file(".env", KEY).file("try.sh", "cat .env");
    let trust = trust.file("../script.json", script.to_string());
    let ran = trust.run(&["ask", "Go.", "--sandbox", "--model=script:../script.json"]);
    assert_snapshot!(ran.stdout);
    let tools = trust.run(&["tools", "--json", "--sandbox"]).stdout;
    assert!(tools.contains("It runs in a sandbox") && tools.contains("nobody approved"), "{tools}");
}

#[test]
fn without_bubblewrap_commands_ask_and_are_still_confined() {
    if !has_sandbox() {
        return;
    }
    let trust = user();
    let bin = home(&trust).join("bin");
    fs::create_dir(&bin).unwrap();
    std::os::unix::fs::symlink(process::find_bash().unwrap(), bin.join("bash")).unwrap();
    let trust = trust.env("PATH", bin.to_str().unwrap()).file("try.sh", "echo > in; echo > ../out");

    let asked = bash(&trust, "bash try.sh", &["--sandbox"]);
    assert!(asked.stderr.contains("they still ask: bubblewrap"), "{asked}");
    assert!(asked.code == 1 && !trust.workspace().join("in").exists(), "{asked}");
    let approved = bash(&trust, "bash try.sh", &["--sandbox", "--allow", "Bash"]);
    assert!(approved.stdout.contains("The sandbox may have refused this"), "{approved}");
    assert!(trust.workspace().join("in").exists() && !home(&trust).join("out").exists());
}
