use insta::assert_snapshot;

use crate::tiny::{SIGNS, SUMS, Tiny};

#[test]
fn a_sound_course_verifies() {
    assert_snapshot!(Tiny::new().ok("course", "verify"));
}

#[test]
fn an_exercise_that_is_not_one_is_caught() {
    let tiny = Tiny::new();
    tiny.edit("course", "exercises/s01-sums/10-double.toml", "['double']", "['doubel']");
    tiny.edit("course", SUMS, "self.0 + 1", "1 + self.0");
    tiny.edit("course", "exercises/s01-sums/30-quadruple.toml", "'quadruple'", "'zero'");
    tiny.edit("course", "exercises/s02-signs/10-negate.toml", "'-1'", "'-n'");
    let ran = tiny.run("course", "verify s01-sums negate");
    assert_eq!(ran.code, 1);
    assert_snapshot!(ran.stdout);
}

#[test]
fn a_warning_in_a_fresh_workspace_is_caught() {
    let tiny = Tiny::new();
    tiny.edit("course", SUMS, "pub fn zero", "pub fn Zero");
    let said = tiny.run("course", "verify").stdout;
    assert!(said.contains("FAIL  a fresh workspace") && said.contains("snake case"), "{said}");
}

#[test]
fn a_test_that_is_no_checkpoint_is_off_for_a_learner_or_caught() {
    let tiny = Tiny::new();
    tiny.edit("course", SUMS, "pub struct", "#[test]\nfn unit() {}\n\npub struct");
    tiny.ok("course", "verify double");

    // On one line, it is not seen to be a test.
    tiny.edit("course", SUMS, "#[test]\n", "#[test] ");
    let said = tiny.run("course", "verify double").stdout;
    assert!(said.contains("no other test, but see `unit`"), "{said}");
}

#[test]
fn two_exercises_cannot_share_code() {
    let tiny = Tiny::new();
    tiny.edit("course", "exercises/s02-signs/20-square.toml", "s02-signs/src/extra", SIGNS);
    assert!(tiny.run("course", "list").stderr.contains("`negate` covers the same code"));
}

#[test]
fn a_right_answer_that_is_refused_is_caught() {
    let tiny = Tiny::new();
    tiny.edit("course", "exercises/s02-signs/10-negate.toml", "'0 - n'", "'1 - n'");
    let ran = tiny.run("course", "verify negate");
    assert!(ran.code == 1 && ran.stdout.contains("right answer 1 is refused"), "{}", ran.stdout);
}

#[test]
fn in_a_workspace_cargo_test_agrees_with_check() {
    let tiny = Tiny::with_workspace("--solved");
    let passes = |chapter| {
        let mut cargo = process::cargo();
        cargo.args(["test", "-p", chapter]).current_dir(tiny.path("mine"));
        cargo.env_remove("CARGO_TARGET_DIR").env_remove("INSTA_UPDATE");
        cargo.output().unwrap().status.success()
    };
    // A right answer in other words, which one of the course's own tests would refuse.
    tiny.edit("mine", SIGNS, "n - s01_sums::double(n)", "-n");
    assert!(passes("s01-sums") && passes("s02-signs"));

    // No code of the later chapter calls this function.
    tiny.edit("mine", SUMS, "self.0 + 1", "self.0 + 2");
    assert!(!passes("s01-sums") && !passes("s02-signs"));
}

const NEGATE: &str = "exercises/s02-signs/10-negate.toml";

#[test]
fn what_a_mistake_is_told_is_held_to() {
    let tiny = Tiny::new();
    let sound = "advice = [{ when = ['+ -1'], say = 'That is one number.' }]\n\
        uses = { 's01-sums/src/lib.rs' = ['double', 'Counter::next'] }\n\
        wrong = [{ with = '-1', told = ['one number'] }, { with = '0.5', compiles = false, told = ['expected `i32`'] }]";
    tiny.edit("course", NEGATE, "wrong = [{ with = '-1' }]", sound);
    let said = tiny.ok("course", "verify negate --show");
    assert!(said.contains("negate, wrong answer 2: does not compile"), "{said}");
    assert!(said.contains("That is one number."), "{said}");
    tiny.ok("course", "init ../mine");
    let task = tiny.ok("mine", "task negate");
    assert!(task.contains("Uses  s01-sums/src/lib.rs  (double, Counter::next)"), "{task}");

    for (old, new, complaint) in [
        ("'+ -1'", "'+ -9'", "it is not told \"one number\""),
        ("['one number']", "['expected']", "no wrong answer's `told` quotes advice 1"),
        ("['+ -1']", "['+ -1', 'mismatched']", "its `told` does not quote its advice"),
        ("['+ -1']", "['+ -1', 'todo!']", "its starter is advised"),
        ("expected `i32`", "expected `u8`", "it is not told \"expected `u8`\""),
        ("'0.5'", "'50'", "wrong answer 2 should not compile"),
        ("Counter::next", "Counter::last", "there is no `Counter::last`"),
    ] {
        tiny.edit("course", NEGATE, old, new);
        let ran = tiny.run("course", "verify negate");
        assert!(ran.code == 1 && ran.stdout.contains(complaint), "{new}: {}", ran.stdout);
        tiny.edit("course", NEGATE, new, old);
    }
}

#[test]
fn each_exercise_of_the_four_chapters_says_what_two_mistakes_are_told() {
    let exercises = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../exercises");
    for chapter in ["s01-loop", "s02-tools", "s07-permissions", "s19-mcp"] {
        let paths = exercises.join(chapter).read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            let exercise: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
            let wrong = exercise["wrong"].as_array().unwrap();
            let told = wrong.iter().filter(|mistake| mistake.get("told").is_some()).count();
            assert!(told >= 2, "{}", path.display());
        }
    }
}
