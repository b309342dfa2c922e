//! Which file a path means.

use s02_tools::{Change, Effect};
use s07_permissions::Mode;
use s07_permissions::Verdict::{Allow, Ask, Deny};

use crate::{Project, expect, run};

#[test]
fn patterns_are_read_as_in_gitignore() {
    let project = Project::new();
    let cases = [
        ("*.md", ["a.md", "docs/b.md"], ["a.mdx", "../outside/a.md"]),
        ("src/**", ["src/a", "./src/a/b"], ["lib/src/a", "src/../a"]),
        ("src/*.rs", ["src/a.rs", "src/.rs"], ["src/a/b.rs", "SRC/a.rs"]),
        ("docs", ["docs/a", "x/docs/a/b"], ["docs2/a", "a"]),
        ("/docs/", ["docs/a", "docs/a/b"], ["x/docs/a", "a"]),
        ("../outside/**", ["../outside/a", "../outside/a/b"], ["outside/a", "../a"]),
    ];
    for (pattern, inside, outside) in cases {
        let policy = project.policy(Mode::Default, &[&format!("allow Edit({pattern})")]);
        expect(&policy, Allow, inside.map(|path| project.write(path)));
        expect(&policy, Ask, outside.map(|path| project.write(path)));
    }
}

#[test]
fn a_deny_holds_for_every_spelling() {
    let project = Project::new();
    let policy = project.policy(Mode::Bypass, &["deny Read(.env)", "deny Read(Secrets/**)"]);
    let paths = [".env", "./.env", "a/../.env", "a/.env", ".ENV", "../outside/.env", "secrets/a/b"];
    expect(&policy, Deny, paths.map(|path| project.read(path)));
    expect(&policy, Allow, [".env.example", "my-secrets/a"].map(|path| project.read(path)));
}

#[test]
fn a_deny_may_start_at_the_home_folder_or_the_root() {
    let project = Project::new();
    let policy = project.policy(Mode::Bypass, &["deny Read(~/no-such-folder/**)"]);
    let home = std::env::home_dir().unwrap();
    expect(
        &policy,
        Deny,
        [Effect::Read(home.join("no-such-folder/a")), run("a < ~/no-such-folder/a")],
    );

    // One slash starts at the workspace, but whoever denies a full path means the full path.
    #[cfg(unix)]
    for slash in ["/", ""] {
        let rule = format!("deny Read({slash}{}/outside)", project.scratch.path().display());
        expect(
            &project.policy(Mode::Bypass, &[&rule]),
            Deny,
            [project.read("../outside/diary.txt")],
        );
    }
}

#[test]
fn a_file_that_may_not_be_read_may_not_be_edited() {
    let project = Project::new();
    let change = Change::Part { old: "PASSWORD=s".into(), new: "PASSWORD=s".into() };
    let edit = Effect::Write { path: project.workspace.root().join(".env"), change };
    expect(&project.policy(Mode::Bypass, &["deny Read(.env)"]), Deny, [edit]);
}

#[cfg(unix)]
#[test]
fn allow_needs_both_the_link_and_its_target() {
    let project = Project::new();
    project.link("out", "../outside");
    project.link("dangling", "../outside/new");
    project.link("loop", "loop");
    let escapes = ["out/new", "dangling", "out/../x", "loop"].map(|path| project.write(path));
    expect(&project.policy(Mode::AcceptEdits, &["allow Edit(**)"]), Ask, escapes);
    expect(&project.policy(Mode::Default, &[]), Ask, [project.read("out/diary.txt")]);

    let both = ["allow Edit(out/**)", "allow Edit(../outside/**)"];
    for (rules, verdict) in [(&both[..1], Ask), (&both[1..], Ask), (&both[..], Allow)] {
        expect(&project.policy(Mode::Default, rules), verdict, [project.write("out/new")]);
    }
}

#[cfg(unix)]
#[test]
fn deny_needs_only_the_link_or_its_target() {
    let project = Project::new();
    project.link("innocent", ".env");
    project.link("key.pem", "notes.txt");
    project.link("private", "../outside");
    let rules = ["deny Read(.env)", "deny Read(*.pem)", "deny Read(private/**)"];
    let reads = ["innocent", "key.pem", "../outside/diary.txt"].map(|path| project.read(path));
    expect(&project.policy(Mode::Bypass, &rules), Deny, reads);
}

#[test]
fn writes_to_what_steers_the_agent_always_ask() {
    let project = Project::new();
    let policy = project.policy(Mode::Bypass, &["allow Edit", "allow Bash"]);
    let policy = policy.protect(project.workspace.root().join("servers.json"));
    let paths = [
        ".agent/settings.json",
        ".mcp.json",
        ".claude-plugin/plugin.json",
        ".git/hooks/pre-commit",
        ".GIT/config",
        "sub/.git/config",
        "a/../.mcp.json",
        "servers.json",
    ];
    for path in paths {
        let lines = [format!("echo > {path}"), format!("tee {path}"), format!("cp x {path}")];
        expect(&policy, Ask, lines.iter().map(|line| run(line)).chain([project.write(path)]));
        expect(&policy, Allow, [project.read(path)]);
    }
    expect(&policy, Ask, [run("cp x/.mcp.json .")]);
    expect(&policy, Allow, [run("rm -r .")]);
    std::fs::create_dir(project.workspace.root().join(".git")).unwrap();
    expect(&policy, Ask, ["rm -r .", "rm -rf .g*"].map(run));
    expect(&policy, Allow, [run("rm -rf *")]);
    expect(&policy, Allow, [".gitignore", ".github/ci.yml"].map(|path| project.write(path)));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_unprotect_a_file() {
    let project = Project::new();
    project.link("innocent", ".git/config");
    project.link(".mcp.json", "shared.json");
    let writes = ["innocent", "shared.json"].map(|path| project.write(path));
    expect(&project.policy(Mode::Bypass, &[]), Ask, writes);
}

#[test]
fn a_file_that_runs_later_or_steers_another_agent_asks() {
    let project = Project::new();
    let config = project.workspace.root().join(".git/config");
    disk::write_atomic(&config, b"[core]\n\thooksPath = tools/hooks\n").unwrap();
    let policy = project.policy(Mode::AcceptEdits, &[]);
    let later = [
        ".bashrc",
        ".zshenv",
        ".envrc",
        ".husky/pre-commit",
        "tools/hooks/pre-push",
        ".pre-commit-config.yaml",
        ".github/workflows/ci.yml",
        ".vscode/tasks.json",
        "sub/.cargo/config.toml",
        ".claude/skills/s/SKILL.md",
        ".agents/skills/s/SKILL.md",
        ".codex/config.toml",
        ".cursor/mcp.json",
    ];
    expect(&policy, Ask, later.map(|path| project.write(path)));
    let ordinary = ["src/profile.rs", "tools/run.sh", "Cargo.toml", "AGENTS.md", "bin/run"];
    expect(&policy, Allow, ordinary.map(|path| project.write(path)));
}
