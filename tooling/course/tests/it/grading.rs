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
    tiny.edit("class/a;@b", SUMS, "self.0 + 2", "panic!(\"one,\\n\\\"two\\\";=3\")");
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

/// The first chapter after a redesign: every function has moved, and one has a new name.
fn redesign(tiny: &Tiny) {
    let lib = "mod counter;\nmod sums;\npub use counter::Counter;\n\
        pub use sums::{quadruple, twice as double};\nfn factor() -> i32 { 2 }\n";
    tiny.write(&format!("course/{SUMS}"), lib);
    let sums = "use crate::factor;\n\npub fn twice(n: i32) -> i32 {\n    n * factor()\n}\n\n\
        use twice as double;\n\npub fn quadruple(n: i32) -> i32 {\n    double(n) * 2\n}\n";
    tiny.write("course/s01-sums/src/sums.rs", sums);
    let counter = "mod parts;\npub struct Counter(pub i32);\n\n\
        impl Counter {\n    pub fn next(&self) -> i32 {\n        self.0 + 1\n    }\n}\n";
    tiny.write("course/s01-sums/src/counter/mod.rs", counter);
    let parts = "use super::Counter;\nimpl Counter { pub(crate) fn step(&self) -> i32 { 1 } }\n\
        impl Drop for Counter { fn drop(&mut self) {} }\n";
    tiny.write("course/s01-sums/src/counter/parts.rs", parts);

    let renamed = format!("{{ path = '{SUMS}', function = 'double' }}");
    for (exercise, file, was) in [
        ("10-double", "sums.rs", renamed),
        ("20-next", "counter/mod.rs", format!("'{SUMS}'")),
        ("30-quadruple", "sums.rs", format!("'{SUMS}'")),
    ] {
        let toml = format!("exercises/s01-sums/{exercise}.toml");
        let place = format!("path = 's01-sums/src/{file}'\nwas = [{was}]");
        tiny.edit("course", &toml, &format!("path = '{SUMS}'"), &place);
        tiny.edit("course", &toml, "goal = 'Make", "goal = 'Please make");
    }
    let toml = "exercises/s01-sums/10-double.toml";
    tiny.edit("course", toml, "\nfunction = 'double'", "\nfunction = 'twice'");
}

#[test]
fn answers_to_an_earlier_release_are_found_where_it_had_them() {
    let tiny = Tiny::new();
    // What that release had beside the exercises: all of it has since moved or gone.
    let beside = "mod gone { pub struct Old; }\nuse self::gone::Old;\nfn factor() -> i32 { 2 }\n\
        impl Counter { fn step(&self) -> i32 { 1 } }\n\
        impl Drop for Counter { fn drop(&mut self) {} }\npub struct Counter";
    tiny.edit("course", SUMS, "pub struct Counter", beside);
    tiny.ok("course", "init ../class/untouched");
    let solved = hand_in(&tiny, "solved");
    tiny.edit(&solved, SUMS, "n * 2", "n * factor()");
    tiny.edit(&solved, SUMS, "self.0 + 1", "self.0 + self.step() * two() / 2");
    tiny.edit(&solved, SUMS, "fn factor", "use self::factor as two;\nfn factor");
    tiny.edit(&solved, SUMS, "pub fn quadruple", "fn quadruple");
    tiny.edit(&hand_in(&tiny, "wrong"), SUMS, "n * 2", "n * 3");
    tiny.edit(&hand_in(&tiny, "open-bracket"), SUMS, "double(double(n))", "double(double(n)");
    redesign(&tiny);

    let grades = tiny.ok("course", "grade --csv ../class/*");
    let expected = [
        "name,passed,total,double,next,quadruple,negate,square",
        "open-bracket,4,5,passed,passed,does not compile,passed,passed",
        "solved,5,5,passed,passed,passed,passed,passed",
        "untouched,0,5,not started,failed,not started,not started,not started",
        "wrong,4,5,failed,passed,passed,passed,passed",
    ];
    assert_eq!(grades.lines().count(), expected.len());
    for (line, start) in grades.lines().zip(expected) {
        assert!(line.starts_with(&format!("{start},")), "{line}");
    }
}

#[test]
fn an_earlier_releases_answer_is_read_in_todays_words() {
    let tiny = Tiny::new();
    let answer = "old_sums::twice(\n        n,\n    ) + my_old_sums::twice(0)";
    let helper = "mod my_old_sums { pub fn twice(n: i32) -> i32 { n } }\npub struct Counter";
    let handed_in = hand_in(&tiny, "earlier");
    tiny.edit(&handed_in, SUMS, "n * 2", answer);
    tiny.edit(&handed_in, SUMS, "pub struct Counter", helper);
    let mark = || {
        let grades = tiny.ok("course", "grade --json ../class/earlier");
        serde_json::from_str::<serde_json::Value>(&grades).unwrap()[0]["exercises"]["double"]
            .clone()
    };
    assert_ne!(mark(), "passed");

    let was = "was = [{ replace = 'old_sums::twice(', with = 'i32::wrapping_mul(2,' }]\ngoal =";
    tiny.edit("course", "exercises/s01-sums/10-double.toml", "goal =", was);
    assert_eq!(mark(), "passed");
}
