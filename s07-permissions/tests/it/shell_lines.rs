//! One line, many commands.

use s07_permissions::Mode;
use s07_permissions::Verdict::{Allow, Ask, Deny};

use crate::{MODES, Project, expect, run};

#[test]
fn every_command_needs_an_allow() {
    let rules = ["allow Bash(cd:*)", "allow Bash(ls *)", "allow Bash(echo *)"];
    let policy = Project::new().policy(Mode::Default, &rules);
    let lines =
        ["cd . && touch x", "ls\nrm x", "ls & rm x", "ls | tee x", "echo $(touch x)", "lsof"];
    expect(&policy, Ask, lines.map(run));
}

#[test]
fn ordinary_commands_run_without_nagging() {
    let allowed =
        ["cargo *", "tail *", "git *", "ls *", "echo *", "cd *", "cat *", "grep *", "find *"];
    let policy = Project::new().policy(Mode::Default, &["deny Bash(rm *)", "deny Read(.env)"]);
    let policy =
        allowed.iter().try_fold(policy, |p, rule| p.allow(&format!("Bash({rule})"))).unwrap();
    let lines = [
        "cargo test 2>&1 | tail -5",
        "git commit -m \"a; rm b\"",
        "git commit -m \"$(cat <<'EOF'\nMend it\nEOF\n)\"",
        "git log --format='%h %s' HEAD~3..HEAD @{u} -- '*.rs'",
        "git show stash@{0} HEAD^:src/a.rs",
        "RUST_LOG=debug cargo test",
        "cd sub && timeout 60 cargo build > /dev/null || echo \"failed: $?\"",
        "ls *.rs src/{a,b} ~",
        "echo \"$HOME\" ${USER:-nobody} .env",
        "for f in *.rs; do cat \"$f\"; done",
        "find . -name '*.rs' | xargs grep -n 'fn main()$'",
        "grep -rn \"a\\|b$\" . --include=*.rs",
        "grep .env .gitignore < notes.txt",
    ];
    expect(&policy, Allow, lines.map(run));
}

#[test]
fn a_deny_holds_through_paths_quoting_and_wrappers_in_every_mode() {
    let lines = [
        "/bin/rm x",
        "\\rm x",
        "r''m x",
        "\"rm\" x",
        "$'\\x72m' x",
        "RM x",
        "A=1 rm x",
        "(rm x)",
        "echo `rm x`",
        "cat <(rm x)",
        "cat <<E\n$(rm x)\nE",
        "f() { rm x; }; f",
        "echo ${a:-$(rm x)}",
        "env rm x",
        "command rm x",
        "exec rm x",
        "time rm x",
        "/usr/bin/timeout 5 rm x",
        "sudo rm x",
        "ls | xargs -n1 rm",
        "find . -exec rm {} +",
        "bash -c 'rm x'",
        "sh -ec 'eval rm x'",
        "busybox rm x",
        "env -S 'rm x'",
        "trap 'rm x' EXIT",
        "r\\\nm x",
        "rm x\nif",
    ];
    let project = Project::new();
    for mode in MODES {
        let policy = project.policy(mode, &["allow Bash", "deny Bash(rm *)"]);
        expect(&policy, Deny, lines.map(run));
    }
}

#[test]
fn what_cannot_be_understood_is_never_allowed() {
    let policy = Project::new().policy(Mode::Bypass, &["allow Bash", "allow Edit"]);
    let lines = ["x=rm; $x y", "echo rm y | sh", "PATH=. ls", "echo $((x))", "echo 'a", "ls > $x"];
    expect(&policy, Ask, lines.map(run));
}

#[test]
fn what_might_be_denied_asks_even_in_bypass() {
    let policy = Project::new().policy(Mode::Bypass, &["deny Bash(git push *)"]);
    expect(&policy, Ask, ["x=push; git $x", "git -C . push"].map(run));
    expect(&policy, Allow, [run("git log $x")]);
}

#[test]
fn a_redirect_is_judged_as_a_read_or_a_write() {
    let project = Project::new();
    let policy =
        |mode| project.policy(mode, &["allow bash", "allow Edit(out/**)", "deny Read(.env)"]);
    expect(&policy(Mode::Default), Allow, ["git status > out/x", "a >/dev/null 2>&1"].map(run));
    expect(
        &policy(Mode::Default),
        Ask,
        ["git status > x", "> x", "a < ../outside/diary.txt"].map(run),
    );
    expect(&policy(Mode::AcceptEdits), Allow, [run("git status >> x")]);
    let unsafe_targets = ["a > ../x", "a > \"$PWD/x\"", "cd .. && a > x", "ln -s .. d; a > d/x"];
    expect(&policy(Mode::AcceptEdits), Ask, unsafe_targets.map(run));
    expect(&policy(Mode::Bypass), Deny, ["a < .env", "echo $(< .env)"].map(run));
}

#[test]
fn file_rules_see_the_arguments_of_well_known_programs() {
    let rules = ["deny Read(.env)", "deny Edit(keep/**)"];
    let policy = Project::new().policy(Mode::Bypass, &rules);
    let lines = ["cat .env", "grep -i pass ./.env", "cp .env x", "rm -r keep", "cd keep && tee a"];
    expect(&policy, Deny, lines.map(run));
    expect(&policy, Allow, ["cat keep/a", "cp keep/a b", "cp example sub/.env"].map(run));
}

#[test]
fn a_deny_rule_may_span_commands_and_an_allow_rule_may_not() {
    let policy = Project::new().policy(Mode::Bypass, &["deny Bash(cat * | tee *)"]);
    expect(&policy, Deny, [run("ls; cat a|tee b")]);
    let error = policy.allow("Bash(make && make install)").err().unwrap();
    assert!(format!("{error:#}").contains("a rule of its own"));
}

#[test]
fn everyday_lines_are_understood() {
    let commit = |message| format!("git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"");
    let lines = [
        &commit("Mend it\n\n1) fix the parser\n2) add a test"),
        &commit("Done :)"),
        "make; [[ $? -ne 0 ]] && echo failed",
        "if [[ \"$#\" -lt 2 || ${#name} -gt 8 ]]; then exit 1; fi",
        "make; rc=$?; if [[ $rc -ne 0 ]]; then exit $rc; fi; [ $rc -eq 0 ]",
        "a | b; [ ${PIPESTATUS[0]} -eq 0 ]",
        "n=0; for f in *.rs; do n=$((n + 1)); done; echo $(($n * 2))",
        "[[ $(git status --short | wc -l) -gt 0 ]]",
        "[[ $version =~ ^[0-9]+$ ]]",
    ];
    let policy = Project::new().policy(Mode::Bypass, &[]);
    let asks = |line: &&str| policy.judge("bash", &run(line)).verdict != Allow;
    assert_eq!(lines.into_iter().filter(asks).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn arithmetic_asks_unless_every_value_is_a_number() {
    let lines = [
        "[[ $n -ne 0 ]]",
        "n=1; n=$(cat f); [[ $n -ne 0 ]]",
        "n=1; read n; [[ 0 -ne n ]]",
        "n=1; for n in $x; do echo $((n)); done",
        "n=1; while a; do echo $((n)); n=$x; done",
        "n=1; n=$x eval 'echo $((n))'",
        "n=1; export n=\"$x\"; [ $n ]",
        "n=x; echo $((n))",
        "_=1; echo \"$x\"; echo $((_))",
        "[[ $(cat f) -gt 0 ]]",
        "[[ $(cat f; ls | wc -l) -gt 0 ]]",
        "[[ $(cat f || ls | wc -l) -gt 0 ]]",
    ];
    expect(&Project::new().policy(Mode::Bypass, &[]), Ask, lines.map(run));
}

#[test]
fn a_walk_or_a_list_in_braces_is_judged_as_a_wildcard_is() {
    let project =
        Project::new().with(&["keep/key.pem", "keep/b.pem", "private/plan.txt", "src/a.rs"]);
    let rules = ["deny Read(.env)", "deny Read(private/**)", "deny Edit(keep/key.pem)"];
    let policy = project.policy(Mode::Bypass, &rules);
    let reaching = [
        "grep -r PASS .",
        "grep -rn PASS",
        "grep -A 3 -R PASS . --exclude=.env",
        "grep --recursive -e PASS --include='*.txt' .",
        "grep -d recurse PASS .",
        "cd src && egrep -r PASS ..",
        "rg PASS",
        "git grep PASS",
        "diff -r . ../outside",
        "tar czf ../all.tgz .",
        "find . -type f -exec cat {} +",
        "find keep -delete",
        "find . -name '*.pem' -exec rm {} +",
        "rm keep/{key,b}.pem",
        "rm {keep,src}/{k{e,a}y,b}.pem",
        "rm ke[e]p/key.pem",
        "cat {notes.txt,.env}",
        "cat .{env,x}",
    ];
    expect(&policy, Ask, reaching.map(run));
    let passing = [
        "grep -r PASS src",
        "grep -r PASS . --include=*.{rs,toml}",
        "grep -r PASS . --exclude=.env --exclude-dir={private,keep}",
        "rg PASS -g '*.rs'",
        "rg --files",
        "find . -name '*.pem'",
        "find . -name '*.pyc' -delete",
        "rm {keep,src}/{a,b}.rs",
        "mkdir -p src/{a,b}/{1..9}",
    ];
    expect(&policy, Allow, passing.map(run));
    expect(&policy, Deny, ["cat .env src/{a,b}.rs", "git show HEAD:.env"].map(run));
}
