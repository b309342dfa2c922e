use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use insta::assert_snapshot;

use crate::tiny::{SIGNS, SUMS, Tiny};

#[test]
fn starter_code_is_derived_from_the_chapter() {
    let tiny = Tiny::with_workspace("");
    assert_snapshot!(tiny.read(&format!("mine/{SUMS}")));
    assert!(tiny.read("mine/s02-signs/src/extra/mod.rs").contains("todo!"));
}

#[test]
fn a_learner_always_knows_what_to_do_next() {
    let tiny = Tiny::with_workspace("");
    let mut transcript = String::new();
    for line in ["", "check", "hint", "hint", "skip", "check", "solution --apply", "list"] {
        transcript += &format!("$ cargo course {line}\n{}\n", tiny.run("mine", line).stdout);
    }
    assert_snapshot!(transcript);
}

#[test]
fn init_never_overwrites_work() {
    let tiny = Tiny::new();
    tiny.write("mine/notes.txt", "mine");
    for taken in ["../mine", "../mine/notes.txt"] {
        let ran = tiny.run("course", &format!("init {taken}"));
        assert!(ran.code == 2 && ran.stderr.contains("already in use"), "{}", ran.stderr);
    }
    assert_eq!(std::fs::read_dir(tiny.path("mine")).unwrap().count(), 1);
}

#[test]
fn a_workspace_inside_the_course_is_not_copied_into_the_next() {
    let tiny = Tiny::new();
    tiny.ok("course", "init first");
    tiny.ok("course", "init second");
    assert!(
        tiny.path("course/second/s01-sums").exists() && !tiny.path("course/second/first").exists()
    );
}

#[test]
fn earlier_chapters_can_come_solved() {
    let states = |flags| {
        let rows: Vec<serde_json::Value> =
            serde_json::from_str(&Tiny::with_workspace(flags).ok("mine", "list --json")).unwrap();
        rows.iter().map(|row| row["state"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(states("--from s02"), "done done done open open");
    assert_eq!(states("--solved"), "done done done done done");
    assert!(
        Tiny::new()
            .run("course", "init ../mine --from s03")
            .stderr
            .contains("there are s01-sums, s02-signs")
    );
}

#[test]
fn a_pass_lasts_until_that_exercise_changes() {
    let tiny = Tiny::with_workspace("--solved");
    let is_done = || {
        tiny.ok("mine", "list")
            .lines()
            .any(|line| line.contains("double") && line.ends_with("done"))
    };
    tiny.edit("mine", SUMS, "n * 2", "n + n");
    assert!(!is_done());
    tiny.ok("mine", "check");
    tiny.edit("mine", SUMS, "double(double(n))", "n * 4");
    assert!(is_done());
    tiny.edit("mine", SUMS, "n + n", "n + 1");
    assert!(!is_done());
}

#[test]
fn reset_keeps_a_backup_and_the_neighbours_work() {
    for broken in ["n + n", "if n > 0 { (n"] {
        let tiny = Tiny::with_workspace("--solved");
        tiny.edit("mine", SUMS, "n * 2", broken);
        tiny.edit("mine", SUMS, "double(double(n))", "n * 4");
        let before = tiny.read(&format!("mine/{SUMS}"));
        tiny.ok("mine", "reset double");
        tiny.ok("mine", "reset double");

        let after = tiny.read(&format!("mine/{SUMS}"));
        assert!(
            after.contains("exercise double") && after.contains("n * 4") && !after.contains(broken),
            "{after}"
        );
        assert_eq!(tiny.read("mine/.course/backups/double-1/lib.rs"), before);
    }
}

#[test]
fn reset_brings_back_what_was_deleted() {
    let tiny = Tiny::with_workspace("--solved");
    std::fs::remove_file(tiny.path(&format!("mine/{SIGNS}"))).unwrap();
    assert!(tiny.run("mine", "check negate").stdout.contains("cargo course reset negate"));
    tiny.ok("mine", "reset negate");
    assert!(tiny.read(&format!("mine/{SIGNS}")).contains("exercise negate"));

    tiny.write("mine/s02-signs/src/extra/draft.txt", "mine");
    tiny.ok("mine", "reset square");
    assert_eq!(tiny.read("mine/.course/backups/square-1/extra/draft.txt"), "mine");
    assert!(tiny.read("mine/s02-signs/src/extra/mod.rs").contains("todo!"));
}

#[test]
fn progress_from_a_newer_course_is_refused_and_kept() {
    let tiny = Tiny::with_workspace("");
    tiny.write("mine/.course/progress.json", r#"{"version": 2}"#);
    let ran = tiny.run("mine", "skip");
    assert!(ran.code == 2 && ran.stderr.contains("has format 2"), "{}", ran.stderr);
    assert_eq!(tiny.read("mine/.course/progress.json"), r#"{"version": 2}"#);
}

#[test]
fn watch_checks_on_save_and_moves_on() {
    let tiny = Tiny::with_workspace("");
    let mut watch =
        tiny.command("mine", "watch").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for =
        |start: &str| assert!(lines.any(|line| line.starts_with(start)), "never saw {start}");

    wait_for("Watching");
    tiny.edit("mine", SUMS, "todo!(", "return n + n; todo!(");
    wait_for("PASSED  double");
    wait_for("NOT YET  next");
    watch.stdin.take().unwrap().write_all(b"h\nq\n").unwrap();
    wait_for("Hint 1 of 2 for next");
    assert!(watch.wait().unwrap().success());
}

#[test]
fn a_folder_keeps_its_readme_and_loses_its_answer() {
    let tiny = Tiny::new();
    tiny.write("course/s02-signs/src/extra/README.md", "How to square.\n");
    tiny.write("course/s02-signs/src/extra/answer.txt", "n * n\n");
    tiny.ok("course", "init ../mine");
    assert_eq!(tiny.read("mine/s02-signs/src/extra/README.md"), "How to square.\n");
    assert!(!tiny.path("mine/s02-signs/src/extra/answer.txt").exists());

    tiny.edit("mine", "s02-signs/src/extra/mod.rs", "todo!()", "n");
    tiny.ok("mine", "reset square");
    assert_eq!(tiny.read("mine/s02-signs/src/extra/README.md"), "How to square.\n");
    assert!(tiny.read("mine/s02-signs/src/extra/mod.rs").contains("todo!()"));
}

/// The file was written by release 0.1.0, after these answers passed. Never edit or refresh it.
#[test]
fn progress_that_a_release_wrote_opens_whole() {
    let tiny = Tiny::with_workspace("");
    let blank = r#"todo!("exercise double: Make {{double}} \"work\".")"#;
    tiny.edit("mine", SUMS, blank, "add(n, n)\n}\n\nfn add(a: i32, b: i32) -> i32 {\n    a + b");
    tiny.write("mine/s02-signs/src/extra/mod.rs", "pub fn square(n: i32) -> i32 { n.pow(2) }\n");
    tiny.write("mine/.course/progress.json", include_str!("progress-0.1.0.json"));

    assert!(tiny.ok("mine", "hint quadruple").contains("Hint 2 of 2"));
    let listed: Vec<serde_json::Value> =
        serde_json::from_str(&tiny.ok("mine", "list --json")).unwrap();
    let states: Vec<_> = listed.iter().map(|exercise| &exercise["state"]).collect();
    assert_eq!(states, ["done", "skipped", "open", "open", "done"]);
}

#[test]
fn next_follows_the_chapter_that_the_learner_is_in() {
    let tiny = Tiny::with_workspace("");
    let next = || {
        let status = tiny.ok("mine", "");
        status.lines().find_map(|line| line.split_once(". ")?.0.parse::<u32>().ok()).unwrap()
    };
    assert_eq!(next(), 1);
    tiny.ok("mine", "reset 5");
    assert_eq!(next(), 4);
    tiny.ok("mine", "solution 4 --apply");
    assert_eq!(next(), 5);
    tiny.ok("mine", "solution 5 --apply");
    assert_eq!(next(), 1);
}

#[test]
fn a_new_workspace_has_the_builds_of_other_peoples_crates_and_none_of_the_courses() {
    let tiny = Tiny::new();
    let lock =
        "[[package]]\nname = 'some-crate'\nsource = 'registry+x'\n[[package]]\nname = 's01-sums'";
    tiny.write("course/Cargo.lock", lock);
    let theirs = [
        "deps/libsome_crate-aa.rlib",
        "build/some-crate-aa/out/x.rs",
        ".fingerprint/some-crate-aa/lib",
    ];
    let ours = ["deps/libs01_sums-bb.rlib", ".fingerprint/s01-sums-bb/lib"];
    let built = |top: &str, name: &str| tiny.path(&format!("{top}/target/debug/{name}"));
    for name in theirs.iter().chain(&ours) {
        tiny.write(&format!("course/target/debug/{name}"), "built");
    }
    tiny.ok("course", "init ../mine");
    let time = |top, name| built(top, name).metadata().unwrap().modified().unwrap();
    for name in theirs {
        assert_eq!(time("mine", name), time("course", name));
    }
    assert!(ours.iter().all(|name| !built("mine", name).exists()));
}
