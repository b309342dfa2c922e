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
fn two_exercises_cannot_share_code() {
    let tiny = Tiny::new();
    tiny.edit("course", "exercises/s02-signs/20-square.toml", "s02-signs/src/extra", SIGNS);
    assert!(tiny.run("course", "list").stderr.contains("`negate` covers the same code"));
}
