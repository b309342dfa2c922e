use insta::assert_snapshot;
use s01_loop::Workspace;
use s02_tools::Effect;
use s07_permissions::{Mode, Policy};
use terminal::Scratch;

fn verdicts(mode: Mode, lines: &[&str]) -> String {
    let scratch = Scratch::with_files(&[(".env", ""), ("sub/a", "")]).unwrap();
    let policy = Policy::new(&Workspace::open(scratch.path()).unwrap(), mode);
    let policy = policy.allow("Bash").unwrap().deny("Read(.env)").unwrap();
    let judge = |line: &&str| {
        let verdict = policy.judge("bash", &Effect::Run(line.to_string())).verdict;
        format!("{:6} {line}\n", format!("{verdict:?}").to_lowercase())
    };
    lines.iter().map(judge).collect()
}

#[test]
fn an_option_is_seen_however_it_is_spelled() {
    let lines = [
        "sed -ri s/a/b/ .agent/settings.json",
        "sed -i --expression=s/a/b/ .git/config",
        "sort -o .git/config a",
        "uniq a .git/config",
        "cp --target-directory=.git config",
        "grep --regexp=S .env",
        "grep -ieS .env",
        "grep -v -- -x .env",
        "cp -t sub .env",
        "sed -n 1p .git/config",
        "grep -rn .env sub",
    ];
    assert_snapshot!(verdicts(Mode::Bypass, &lines));
}

#[test]
fn a_redirect_runs_only_if_we_know_where_it_leads() {
    let lines = [
        "cd sub && echo hi > f",
        "mkdir -p d && cd d && echo hi > f",
        "cp a b && echo done > log",
        "false | true; echo ${PIPESTATUS[0]}",
        "cd .git && echo hi > config",
        "cd /etc; echo hi > hosts",
        "cd .. && echo hi > f",
        "cd sub && cd sub && echo hi > f",
        "for i in 1 2; do echo hi > f; cd sub; done",
        "cp -s /etc/hosts d; echo hi > d",
        "mv link d; echo hi > d/x",
        "mv link d; cd d; echo hi > x",
        "cp -a other/. .; echo hi > x",
    ];
    assert_snapshot!(verdicts(Mode::AcceptEdits, &lines));
}

#[test]
fn a_misspelt_deny_does_not_pass_in_silence() {
    let s07 = testing::Program::new(env!("CARGO_BIN_EXE_s07-permissions"));
    let s07 = s07.file("rules.json", r#"{"permissions": {"Deny": ["Bash"]}}"#);
    let runs = [["tools", "--settings", "rules.json"], ["tools", "--deny", "BASH"]];
    assert_snapshot!(runs.map(|args| s07.run(&args).stderr).concat());
}
