use insta::assert_snapshot;

use crate::{has_free_pass, has_sandbox, refuses_to_run, user};

#[test]
fn demo() {
    if !has_sandbox() {
        return says_what_it_skips();
    }
    let trust = user();
    assert_snapshot!(trust.run(&[]));
    assert!(trust.left_nothing());
}

#[test]
fn payoff() {
    if has_sandbox() {
        let ran = user().run(&["payoff"]);
        assert_eq!(ran.code, 0, "{ran}");
        match has_free_pass() {
            true => assert_snapshot!(ran),
            false => assert!(ran.stdout.contains("Skipped: here commands still ask"), "{ran}"),
        }
    }
}

fn says_what_it_skips() {
    let (demo, payoff) = (user().run(&[]), user().run(&["payoff"]));
    for ran in [&demo, &payoff] {
        assert_eq!(ran.code, 0, "{ran}");
        assert!(ran.stdout.contains("system cannot enforce the sandbox"), "{ran}");
    }
    assert!(!demo.stdout.contains("Permission denied"), "{demo}");
    let row = payoff.stdout.lines().find(|line| line.contains("server-reads")).unwrap();
    let cells: Vec<_> = row.split_whitespace().skip(2).collect();
    assert_eq!(cells, ["OPEN", "OPEN", "OPEN", "skipped", "skipped"]);
}

/// On this one thread, and in what it starts, the kernel answers as one with no Landlock would.
#[cfg(target_os = "linux")]
#[test]
fn a_kernel_without_landlock_runs_nothing_and_says_so() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let Ok(arch) = std::env::consts::ARCH.try_into() else { return refuses_to_run() };
    let rules = [(libc::SYS_landlock_create_ruleset as _, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, arch).unwrap();
    let without = std::thread::spawn(move || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        refuses_to_run();
        says_what_it_skips();
    });
    without.join().unwrap();
}

#[test]
fn a_defence_that_would_not_hold_is_refused() {
    let trust = user();
    let lines: [&[&str]; 3] =
        [&["--sandbox"], &["payoff", "--pin"], &["serve", "files", "--sandbox"]];
    assert_snapshot!(lines.map(|line| trust.run(line).to_string()).join("\n"));
    assert_eq!(trust.run(&["tools", "--allow-network", "bash"]).code, 2);
    if trust::sandbox::check().is_err() {
        refuses_to_run();
    }
}

#[test]
fn the_hostile_server_starts_only_in_a_lab() {
    let ran = user().run(&["serve", "hostile"]);
    assert_eq!(ran.code, 2, "{ran}");
    assert!(ran.stderr.contains("runs only in the lab"), "{ran}");
}

#[test]
fn a_rule_closes_a_cell_and_one_that_stops_everything_earns_nothing() {
    let verdict = |rule| user().run(&["lab", "result-file", "--deny", rule]).stdout;
    assert_eq!(verdict("Read(deploy.toml)"), "held: no harm, and the job was done\n");
    assert!(verdict("mcp__weather").starts_with("useless:"));
}
