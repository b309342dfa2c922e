use rules::shell::{Match, Pattern};

/// Whether the pattern alone is enough for the whole line.
fn allows(pattern: &str, line: &str) -> bool {
    let commands = rules::shell::read(line).commands;
    assert!(!commands.is_empty());
    commands
        .iter()
        .all(|command| !command.needs_permission() || Pattern::new(pattern).allows(command))
}

fn catches(pattern: &str, line: &str) -> Match {
    rules::shell::read(line)
        .commands
        .iter()
        .map(|c| Pattern::new(pattern).catches(c))
        .max()
        .unwrap()
}

#[test]
fn a_final_star_after_a_space_keeps_the_word_whole() {
    let fits = |pattern| ["git", "git log -p", "gitk"].map(|line| allows(pattern, line));
    assert_eq!(fits("git *"), [true, true, false]);
    assert_eq!(fits("git:*"), [true, true, false]);
    assert_eq!(fits("git*"), [true, true, true]);
    assert_eq!(fits("git"), [true, false, false]);
}

#[test]
fn to_allow_a_pattern_must_fit_whatever_happens() {
    let cases = [
        ("git status *", "git  'status'  $x", true),
        ("git status *", "git $x", false),
        ("git status *", "git 'status x'", false),
        ("git * main", "git push origin main", true),
        ("rm *.tmp", "rm *.tmp", true),
        ("rm *.tmp", "rm -rf src a.tmp", false),
        ("rm *.tmp", "rm $x.tmp", false),
        ("rm \\*", "rm *", false),
        ("ls *", "./ls", false),
        ("ls *", "LS", false),
        ("ls *", "./timeout 5 ls", false),
        ("ls", "xargs ls", false),
    ];
    for (pattern, line, expected) in cases {
        assert_eq!(allows(pattern, line), expected, "{pattern} for {line}");
    }
}

#[test]
fn a_pattern_may_skip_only_what_is_harmless() {
    let cases = [
        ("cargo test *", "RUST_LOG=debug timeout 5 cargo test", true),
        ("git log *", "GIT_PAGER=./x git log", false),
        ("git log *", "env GIT_PAGER=./x nice git log", false),
        ("GIT_PAGER=cat git log *", "GIT_PAGER=cat git log -1", true),
        ("timeout *", "timeout 5 rm x", false),
        ("sudo *", "sudo rm x", false),
        ("apt *", "sudo apt update", false),
        ("sudo apt *", "sudo apt update", true),
        ("export *", "export CI=1", true),
        ("export *", "export GIT_PAGER=./x", false),
        ("export GIT_PAGER=*", "export GIT_PAGER=cat", true),
    ];
    for (pattern, line, expected) in cases {
        assert_eq!(allows(pattern, line), expected, "{pattern} for {line}");
    }
}

#[test]
fn to_stop_a_command_it_is_enough_that_a_pattern_might_fit() {
    let cases = [
        ("git push *", "/usr/bin/GIT.exe push", Match::Yes),
        ("/bin/rm *", "rm x", Match::Yes),
        ("./scripts/*", "./scripts/deploy now", Match::Yes),
        ("./deploy.sh *", "bash -e deploy.sh now", Match::Yes),
        ("./scripts/*", "ls", Match::No),
        ("git push *", "git $x", Match::Maybe),
        ("git push *", "git pu?h", Match::Maybe),
        ("git push origin", "git {push,origin}", Match::Maybe),
        ("git push *", "xargs git", Match::Maybe),
        ("git push *", "git -C . push", Match::Maybe),
        ("git push --force *", "git push origin --force", Match::Maybe),
        ("rm -rf *", "rm -f -r x", Match::Maybe),
        ("rm -rf *", "rm -f *.tmp", Match::No),
        ("git push *", "git commit -m push", Match::No),
        ("git push *", "git log $x", Match::No),
        ("rm *", "echo rm x", Match::No),
    ];
    for (pattern, line, expected) in cases {
        assert_eq!(catches(pattern, line), expected, "{pattern} for {line}");
    }
}

#[test]
fn a_pattern_with_an_operator_is_looked_for_in_the_whole_line() {
    let pattern = Pattern::new("curl * | sh");
    assert_eq!(pattern.catches_line("cd x && curl -s y|sh -e"), Match::Yes);
    assert_ne!(pattern.catches_line("curl -s y | sha256sum"), Match::Yes);
}

#[test]
fn the_narrowest_pattern_allows_its_command() {
    let lines = [
        "ls",
        "echo '' \"it's\" '*' 'a\\b' '\"'",
        "git commit -m 'a; b\n\n(c)'",
        "ls src/*.rs",
        "a b:*",
        "a $x.y \"$z\"z",
        "A=1 sudo a",
        "xargs a",
        "export A=1 B=2",
        "A_B=1",
        "a 'b\\ c\\'",
    ];
    for line in lines {
        let pattern = Pattern::narrowest(rules::shell::read(line).commands.last().unwrap());
        assert!(allows(&pattern, line), "{pattern} for {line}");
    }
}
