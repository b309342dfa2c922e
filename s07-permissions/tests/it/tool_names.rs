//! Rules that name a tool or a server.

use s02_tools::Effect;
use s07_permissions::Mode;
use s07_permissions::Verdict::{Allow, Ask, Deny};

use crate::{Project, expect, remote, run};

#[test]
fn any_tool_can_be_named() {
    let project = Project::new();
    let policy = project.policy(Mode::Default, &["allow get_and_delete", "allow write_file(*.md)"]);
    expect(&policy, Allow, [Effect::Unknown, project.write("a.md")]);
    assert_eq!(policy.judge("edit_file", &project.write("a.md")).verdict, Ask);

    let policy = project.policy(Mode::Bypass, &["deny bash", "deny write_file", "deny get_*"]);
    expect(&policy, Deny, [run("ls"), run(""), project.write("a"), Effect::None]);
    expect(&policy, Allow, [project.read("a")]);
}

#[test]
fn a_server_rule_covers_that_server_and_no_other() {
    let project = Project::new();
    for rule in ["mcp__s", "mcp__s__*"] {
        for (list, mode, hit, miss) in
            [("allow", Mode::Default, Allow, Ask), ("deny", Mode::Bypass, Deny, Allow)]
        {
            let policy = project.policy(mode, &[&format!("{list} {rule}")]);
            expect(&policy, hit, [remote("s", "t"), remote("s", "t__u")]);
            expect(&policy, miss, [remote("s2", "t"), remote("s_", "t")]);
        }
    }
    let policy = project.policy(Mode::Default, &["allow mcp__s__get_*"]);
    expect(&policy, Allow, [remote("s", "get_a")]);
    expect(&policy, Ask, [remote("s", "set_a")]);
}

#[test]
fn rules_match_the_stored_pair_and_never_split_the_name() {
    let project = Project::new();
    let (first, second) = (remote("a__b", "c"), remote("a", "b__c"));
    let cases =
        [("mcp__a", [Ask, Allow]), ("mcp__a__*", [Ask, Allow]), ("mcp__a__b", [Allow, Ask])];
    for (rule, [one, other]) in cases {
        let policy = project.policy(Mode::Default, &[&format!("allow {rule}")]);
        expect(&policy, one, [first.clone()]);
        expect(&policy, other, [second.clone()]);
    }
    let rules = project.policy(Mode::Default, &[]).rules_to_allow("mcp__a__b__c", &first);
    assert_eq!(rules, ["mcp__a__b(c)"]);
    expect(&project.policy(Mode::Default, &["allow mcp__a__b(c)"]), Ask, [second]);
}

#[test]
fn a_tool_that_was_renamed_for_the_model_answers_to_both_names() {
    let (name, effect) = ("mcp__my_db__drop_all_1f2e", remote("my.db", "drop.all"));
    let project = Project::new();
    let verdict =
        |rule: String| project.policy(Mode::Default, &[&rule]).judge(name, &effect).verdict;
    for rule in [name, "mcp__my.db", "mcp__my.db__drop.all"] {
        assert_eq!(verdict(format!("allow {rule}")), Allow, "{rule}");
    }
    for rule in [name, "mcp__my.db", "mcp__my_db", "mcp__my_db__drop_*", "mcp__*__drop.all"] {
        assert_eq!(verdict(format!("deny {rule}")), Deny, "{rule}");
    }
}

#[test]
fn a_star_for_every_server_can_only_stop_calls() {
    let project = Project::new();
    for rule in ["*", "mcp__*", "mcp__s*"] {
        expect(&project.policy(Mode::Bypass, &[&format!("deny {rule}")]), Deny, [remote("s", "t")]);
        assert!(project.policy(Mode::Default, &[]).allow(rule).is_err());
    }
}

#[test]
fn a_question_mark_is_only_itself_and_an_underscore_is_any_sign() {
    let project = Project::new();
    let policy = project.policy(Mode::Bypass, &["deny mcp__s(a?)", "deny mcp__s__b-c_d"]);
    expect(&policy, Deny, [remote("s", "a?"), remote("s", "b-c.d"), remote("s", "B-c-d")]);
    expect(&policy, Allow, [remote("s", "ab"), remote("s", "b-cxd"), remote("s", "b.c.d")]);
    expect(&project.policy(Mode::Default, &["allow mcp__s(a?)"]), Ask, [remote("s", "ab")]);
}
