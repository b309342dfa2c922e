//! Deny beats ask beats allow; then the mode decides.

use s02_tools::Effect;
use s07_permissions::Mode;
use s07_permissions::Verdict::{Allow, Ask, Deny};

use crate::{MODES, Project, expect, remote, run, tool_for};

#[test]
fn deny_beats_ask_beats_allow_however_narrow_the_loser_is() {
    let project = Project::new();
    let rules = ["allow Bash(git push origin)", "ask Bash(git push *)", "deny Bash(git *)"];
    for (count, verdict) in [(1, Allow), (2, Ask), (3, Deny)] {
        expect(&project.policy(Mode::Default, &rules[..count]), verdict, [run("git push origin")]);
    }
}

#[test]
fn with_no_rule_the_mode_decides() {
    let project = Project::new();
    let effects = [
        ("compute", Effect::None),
        ("read inside", project.read("notes.txt")),
        ("read outside", project.read("../outside/diary.txt")),
        ("read .env", project.read(".env")),
        ("write inside", project.write("notes.txt")),
        ("write outside", project.write("../project-2/x")),
        ("write to .git", project.write(".git/config")),
        ("run a command", run("ls")),
        ("run an unclear line", run("$x")),
        ("call a server", remote("db", "get_and_delete")),
        ("anything else", Effect::Unknown),
    ];
    let row = |label: &str, cells: [String; 4]| {
        format!("{label:21}{}", cells.map(|cell| format!("{cell:14}")).concat().trim_end())
    };
    let mut rows = vec![row("", ["default", "accept-edits", "plan", "bypass"].map(Into::into))];
    for (label, effect) in effects {
        let verdict = |mode| project.policy(mode, &[]).judge(&tool_for(&effect), &effect).verdict;
        rows.push(row(label, MODES.map(|mode| format!("{:?}", verdict(mode)).to_lowercase())));
    }
    rows[0].replace_range(..8, "the call");
    insta::assert_snapshot!("modes", rows.join("\n"));
}

#[test]
fn deny_and_ask_rules_hold_in_every_mode() {
    let project = Project::new();
    for mode in MODES {
        let policy = project.policy(mode, &["allow Read", "deny Read(.env)", "ask Read(*.txt)"]);
        expect(&policy, Deny, [project.read(".env")]);
        expect(&policy, Ask, [project.read("notes.txt")]);
    }
}

#[test]
fn plan_mode_changes_nothing_whatever_is_allowed() {
    let project = Project::new();
    let policy = project.policy(Mode::Plan, &["allow Edit", "allow Bash", "allow mcp__db"]);
    expect(&policy, Deny, [project.write("x"), run("ls"), run("> x"), remote("db", "query")]);
}

#[test]
fn a_call_is_as_good_as_its_worst_act() {
    let policy = Project::new().policy(Mode::Default, &["allow Bash(ls)", "deny Bash(rm *)"]);
    let reason = |line| policy.judge("bash", &run(line)).reason;
    assert_eq!(reason("ls; ls"), "the rule Bash(ls) allows `ls`");
    assert_eq!(reason("ls; pwd > x"), "no rule allows `pwd`; no rule allows writing x");
    assert_eq!(reason("ls; pwd; rm x"), "the rule Bash(rm *) denies `rm x`");
}
