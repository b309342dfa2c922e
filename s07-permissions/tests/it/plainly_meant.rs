//! A deny rule stops what its author plainly meant, or draws a warning that says how to write it.

use std::fs;

use s02_tools::Effect;
use s07_permissions::Verdict::{Allow, Ask, Deny};
use s07_permissions::{Mode, Verdict};

use crate::binary::program;
use crate::{Project, remote, run, tool_for};

/// Each case is one deny rule, in bypass mode, and one call.
#[track_caller]
fn check<const N: usize>(project: &Project, cases: [(&str, Effect, Verdict); N]) {
    let wrong = cases.iter().filter_map(|(rule, effect, expected)| {
        let policy = project.policy(Mode::Bypass, &[&format!("deny {rule}")]);
        let verdict = policy.judge(&tool_for(effect), effect).verdict;
        (verdict != *expected).then(|| format!("{rule} gave {verdict:?} for {effect:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn words_are_found_inside_quotes_and_here_documents() {
    let (anywhere, psql) = ("Bash(*DROP TABLE*)", "Bash(psql *DROP TABLE*)");
    check(
        &Project::new(),
        [
            (anywhere, run("echo \"DROP TABLE a\""), Deny),
            (anywhere, run("psql -c 'BEGIN; DROP\n  TABLE a'"), Deny),
            (anywhere, run("psql <<'E'\nDROP TABLE a;\nE"), Deny),
            (anywhere, run("psql <<< 'DROP TABLE a'"), Deny),
            (anywhere, run("psql -c 'drop table a'"), Ask),
            (anywhere, run("psql <<'E'\ndrop table a;\nE"), Ask),
            (anywhere, run("echo DROP a TABLE"), Allow),
            (psql, run("/bin/psql -c 'DROP TABLE a'"), Deny),
            (psql, run("psql db <<'E'\nDROP TABLE a;\nE"), Ask),
            (psql, run("psql -l; echo 'DROP TABLE a'"), Allow),
            ("Bash(* rm -rf *)", run("ssh box 'cd /; rm -rf x'"), Deny),
            ("Bash(curl * | sh)", run("ssh box \"curl x | sh\""), Deny),
            ("Bash(git branch -D *)", run("git branch -d old"), Allow),
            ("Bash(git push *)", run("git commit -m 'git push it'"), Allow),
        ],
    );
}

#[test]
fn a_prefix_holds_however_it_is_written() {
    let deploy = "Bash(npm run deploy:*)";
    check(
        &Project::new(),
        [
            (deploy, run("npm run deploy:prod"), Deny),
            (deploy, run("npm run deploy --now"), Deny),
            (deploy, run("npm --silent run deploy:prod"), Ask),
            (deploy, run("npm run deployment-docs"), Allow),
            ("Bash(dd if=:*)", run("dd if=/dev/zero of=x"), Deny),
            ("Bash(rm:*)", run("rmdir x"), Allow),
            ("Bash(git push*)", run("git -C . push"), Ask),
            ("Bash(echo\u{a0}*)", run("echo hi"), Deny),
            ("Bash(git\u{202f}push\u{3000}*)", run("git -C . push"), Ask),
        ],
    );
}

#[test]
fn a_path_holds_however_it_is_written() {
    let project = Project::new();
    let at_home = || Effect::Read(std::env::home_dir().unwrap().join("no-such-folder/k"));
    check(
        &project,
        [
            ("Read(secrets/**)", project.read("pkg/secrets/k"), Deny),
            ("Edit(secrets/*)", project.write("a/b/Secrets/k"), Deny),
            ("Read(secrets/**)", project.read("../outside/secrets/k"), Allow),
            ("Read(./secrets/**)", project.read("pkg/secrets/k"), Allow),
            ("Read(a/secrets/**)", project.read("pkg/a/secrets/k"), Allow),
            ("Read($HOME/**)", at_home(), Deny),
            ("Read(${HOME}/no-such-folder)", at_home(), Deny),
            (r"Read(%USERPROFILE%\no-such-folder\**)", at_home(), Deny),
            ("Read($CLAUDE_PROJECT_DIR/.env)", project.read(".env"), Deny),
            (r"Read(.\secrets\k)", project.read("secrets/k"), Deny),
            ("Read(\"my secrets/**\")", project.read("my secrets/k"), Deny),
            ("Edit(app/[id]/page.tsx)", project.write("app/[id]/page.tsx"), Deny),
        ],
    );
    let policy = project.policy(Mode::Default, &["allow Edit(src/**)", "allow Edit($PWD/**)"]);
    crate::expect(&policy, Ask, [project.write("pkg/src/a")]);
}

#[test]
fn a_file_is_followed_through_every_cd() {
    let (secrets, at_home) = ("Read(./secrets/**)", "Read(~/no-such-folder/**)");
    let round_trips = "(cd a && cat k); ".repeat(30);
    check(
        &Project::new(),
        [
            (secrets, run("(cd x && ls); cd secrets && cat k"), Deny),
            (secrets, run("echo $(cd x; pwd); cd secrets; cat k"), Deny),
            (secrets, run("cd missing; cd secrets; cat k"), Deny),
            (secrets, run("cd x; cd -; cd secrets; cat k"), Deny),
            (secrets, run("pushd x; popd; pushd secrets; cat k"), Deny),
            (secrets, run("cd x | true; bash -c 'cd y'; cd secrets; cat k"), Deny),
            (secrets, run("cd x; cd ..; cd secrets; cat < k"), Deny),
            (secrets, run(&format!("{round_trips}cd secrets; cat k")), Deny),
            (secrets, run(&round_trips), Allow),
            (secrets, run("(cd secrets && ls); cat k"), Allow),
            (secrets, run("cat secrets/*"), Deny),
            (secrets, run("cat \"$PWD/secrets/$name\""), Deny),
            (at_home, run("cd; cat no-such-folder/k"), Deny),
            (at_home, run("cat \"$HOME\"/no-such-folder/k"), Deny),
            (at_home, run("cd $HOME/no-such-folder && cat k"), Deny),
        ],
    );
}

#[test]
fn a_file_is_not_reached_through_its_folder_or_a_wildcard() {
    let project = Project::new();
    fs::create_dir_all(project.workspace.root().join("keep/deep")).unwrap();
    fs::create_dir(project.workspace.root().join("build")).unwrap();
    fs::write(project.workspace.root().join("keep/deep/key.pem"), "").unwrap();
    let (key, keys) = ("Edit(keep/deep/key.pem)", "Edit(*.pem)");
    check(
        &project,
        [
            (key, run("rm -r keep"), Deny),
            (key, run("rm --recursive --force ."), Deny),
            (keys, run("rm -Rf keep/"), Deny),
            (keys, run("mv keep elsewhere"), Deny),
            (keys, run("chmod -R 000 keep"), Deny),
            (keys, run("cd keep && rm -rf deep"), Deny),
            (key, run("rm -rf *"), Ask),
            (key, run("rm keep/*/k*"), Ask),
            (keys, run("rm -rf build; mkdir -p keep; cp a keep; mv a keep; rm keep/*.o"), Allow),
            ("Read(*.pem)", run("cp -r keep copy"), Deny),
            ("Read(*.pem)", project.read("keep"), Ask),
            ("Read(.env)", run("cat .e*"), Ask),
            ("Read(.env)", run("cat * $file; cp -r keep copy"), Allow),
        ],
    );
}

#[test]
fn a_servers_tool_answers_to_claude_codes_spellings() {
    let query = || remote("db", "query");
    check(
        &Project::new(),
        [
            ("mcp__plugin_my-plugin_db__query", query(), Deny),
            ("mcp__plugin_my_plugin_db", query(), Deny),
            ("mcp__plugin_p_db__*", query(), Deny),
            ("mcp__plugin_p_*", query(), Deny),
            ("mcp__plugin_p_my_db__q*", remote("my.db", "query"), Deny),
            ("mcp__plugin_p_db__drop", query(), Allow),
            ("mcp__plugin_p_web__query", query(), Allow),
            ("mcp__db__query(mode:write)", query(), Ask),
            ("mcp__db__query(sql:DROP*)", query(), Ask),
            ("mcp__plugin_p_db__query(mode:write)", query(), Ask),
            ("mcp__db__query(mode:write)", remote("db", "list"), Allow),
            ("mcp__files__read_file(.env)", remote("files", "read_file"), Ask),
            ("mcp__db__query(*)", query(), Deny),
            ("mcp__DB__Query", query(), Deny),
            ("mcp__db__get_sum", remote("db", "get-sum"), Deny),
        ],
    );
    let policy = Project::new().policy(Mode::Default, &["allow mcp__plugin_p_db__query"]);
    crate::expect(&policy, Ask, [query()]);
}

#[test]
fn a_rule_that_cannot_do_what_it_seems_to_says_how_to_write_it() {
    let rules = [
        "Bash(rm)",
        "Bash(git push --force)",
        "Bash(command:rm *)",
        "Bash(git:* push)",
        "Bash(^rm .*)",
        "Bash(git push \u{2013}force *)",
        "Bash(rm\u{200b} *)",
        "Bash(echo\u{a0}*)",
        "Read($SECRETS/**)",
        "Read(~bob/.ssh)",
        "Read(.env, *.pem)",
        "Read(file_path:.env)",
        "Read(./secrets:*)",
        "Grep(secrets/**)",
        "NotebookEdit(*.ipynb)",
        "edit",
        "curl",
        ".env",
        "db__query",
        "mcp__db__.*",
        "mcp__db__query(mode:write)",
        "mcp__plugin_tools_*",
    ];
    let program = program();
    let warning = |rule| program.run(&["tools", "--deny", rule]).stderr;
    let warnings = rules.map(warning);
    assert!(warnings.iter().all(|warning| warning.starts_with("warning")), "{warnings:#?}");
    insta::assert_snapshot!("advice", warnings.concat());
}

#[test]
fn a_rule_that_does_what_it_says_loads_in_silence() {
    let rules = [
        "Bash",
        "Bash(rm:*)",
        "Bash(npm publish)",
        "Bash(rm -rf /)",
        "Bash(mkfs.*)",
        "Bash(curl http://localhost:*/admin*)",
        "Read($HOME/.ssh/**)",
        "Read(**/*.{pem,key})",
        "Edit(routes/$id.tsx)",
        "write_file",
        "WebFetch",
        "WebFetch(domain:example.com)",
        "mcp__*",
        "mcp__my.db",
        "mcp__a__b(c)",
        "mcp__plugin_p_db__*",
    ];
    let flags = rules.iter().flat_map(|rule| ["--deny", rule]);
    let arguments: Vec<&str> = ["tools"].into_iter().chain(flags).collect();
    assert_eq!(program().run(&arguments).stderr, "");
}
