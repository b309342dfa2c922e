use insta::assert_snapshot;

use crate::tiny::{SIGNS, SUMS, Tiny};

/// A workspace with every exercise solved in the learner's own words.
fn hand_in(tiny: &Tiny, name: &str) -> String {
    let folder = format!("class/{name}");
    tiny.ok("course", &format!("init ../{folder} --solved"));
    for (file, code) in
        [(SUMS, "n * 2"), (SUMS, "self.0 + 1"), (SUMS, "double(double(n))"), (SIGNS, "n - ")]
    {
        tiny.edit(&folder, file, code, &format!("/* {name} */ {code}"));
    }
    folder
}

#[test]
fn a_bad_answer_costs_only_its_own_exercise() {
    let tiny = Tiny::new();
    hand_in(&tiny, "all-solved");
    hand_in(&tiny, "in-an-archive/my-agent");
    tiny.ok("course", "init ../class/untouched");
    tiny.write("class/empty/notes.txt", "");
    for (name, double) in [
        ("wrong", "n * 3"),
        ("type-error", "\"two\""),
        ("open-bracket", "{ n * 2"),
        ("crashes", "std::process::abort()"),
        ("exits", "std::process::exit(0)"),
    ] {
        tiny.edit(&hand_in(&tiny, name), SUMS, "n * 2", double);
    }

    let edited = hand_in(&tiny, "edited-snapshot");
    tiny.edit(&edited, SUMS, "self.0 + 1", "self.0 + 5");
    for top in [edited.clone(), format!("{edited}/.course/reference")] {
        tiny.edit(&top, "s01-sums/tests/it/snapshots/it__next.snap", "2\n4", "6\n8");
    }

    let table = tiny.ok("course", "grade ../class/*");
    assert_eq!(tiny.ok("course", "grade ../class/*"), table, "remembered passes change nothing");
    assert_snapshot!(table);
}

#[test]
fn json_and_csv_hold_a_row_for_each_submission() {
    let tiny = Tiny::new();
    for name in ["=SUM(1,2)", "a;@b"] {
        tiny.ok("course", &format!("init ../class/{name}"));
    }
    tiny.ok("class/a;@b", "solution double --apply");
    let json = tiny.ok("course", "grade --json ../class/a;@b");
    assert_snapshot!(json + &tiny.ok("course", "grade --csv ../class/*"));
}

#[test]
fn a_machine_that_fails_the_solutions_grades_nobody() {
    let tiny = Tiny::new();
    hand_in(&tiny, "all-solved");
    tiny.edit("course", SUMS, "n * 2", "n * 5");
    let ran = tiny.run("course", "grade ../class/all-solved");
    assert!(
        ran.code == 2 && ran.stderr.contains("own solution to `double` fails"),
        "{}",
        ran.stderr
    );
    assert!(tiny.run("course", "grade ../nowhere").stderr.contains("there is no folder"));
}
