//! The places where a learner would be left guessing.

use std::process::Command;

use crate::tiny::{Ran, SIGNS, SUMS, Tiny};

/// What a failed check says, with its lines unwrapped.
fn refusal(tiny: &Tiny, exercise: &str) -> String {
    let ran = tiny.run("mine", &format!("check {exercise}"));
    assert_eq!(ran.code, 1, "{}{}", ran.stdout, ran.stderr);
    ran.stdout.replace('\n', " ")
}

#[test]
fn the_first_build_is_announced_and_not_on_stdout() {
    let tiny = Tiny::with_workspace("--solved");
    let ran = tiny.run("mine", "check double");
    assert!(ran.stderr.starts_with("Building the course") && !ran.stdout.contains("Building"));
    assert!(!tiny.run("mine", "check double").stderr.contains("Building the course"));
}

#[test]
fn the_end_of_a_chapter_says_how_to_run_it() {
    let tiny = Tiny::with_workspace("");
    tiny.ok("mine", "solution double --apply");
    assert!(!tiny.ok("mine", "check double").contains("run your own agent"));

    tiny.ok("mine", "solution negate --apply");
    let said = tiny.ok("mine", "check negate").replace('\n', " ");
    assert!(said.contains("cargo run -p s02-signs") && said.contains("to do: next, quadruple."));

    tiny.ok("mine", "solution next --apply");
    tiny.ok("mine", "solution square --apply");
    tiny.edit("mine", SUMS, "todo!(", "return n * 4; todo!(");
    let said = tiny.ok("mine", "watch");
    assert!(said.contains("Now run your own agent:\n\n    cargo run -p s01-sums\n"), "{said}");
}

#[test]
fn a_task_can_be_read_ahead_and_a_checked_chapter_leads_on() {
    let tiny = Tiny::with_workspace("--from s02");
    let ran = tiny.run("mine", "task square");
    assert!(ran.stdout.starts_with("5. square") && ran.stderr.is_empty(), "{}", ran.stdout);

    let said = tiny.ok("mine", "check s01");
    assert!(said.contains("cargo run -p s01-sums") && said.contains("4. negate"), "{said}");
    assert!(!said.contains("Every exercise is solved"), "{said}");
}

#[test]
fn the_end_of_the_course_is_marked_before_the_optional_chapters() {
    let tiny = Tiny::new();
    let status = |from: &str| {
        let mut init = tiny.command("course", &format!("init --from {from}"));
        assert_eq!(
            Ran::of(init.arg(tiny.path(from)).current_dir(env!("CARGO_MANIFEST_DIR"))).code,
            0
        );
        tiny.ok(from, "")
    };
    assert!(status("s19a").contains("That is the course."));
    let later = status("s19b");
    assert!(later.contains("record-a-reply") && !later.contains("That is the course."), "{later}");
}

#[test]
fn code_that_a_check_leaves_out_is_explained() {
    let tiny = Tiny::with_workspace("--solved");
    tiny.write("mine/s01-sums/src/mine.rs", "\npub fn twice(n: i32) -> i32 { n + n }\n");
    tiny.edit("mine", SUMS, "/// Twice", "mod mine;\n/// Twice");
    tiny.edit("mine", SUMS, "n * 2", "mine::twice(n)");
    let said = refusal(&tiny, "double");
    assert!(said.contains(&format!("`mine` is at {SUMS}:3, but a check takes")), "{said}");

    tiny.edit("mine", SUMS, "Counter(pub i32)", "Counter(pub i32, pub u8)");
    tiny.edit("mine", SUMS, "self.0 + 1", "self.0 + i32::from(self.1)");
    assert!(refusal(&tiny, "next").contains("You changed `Counter` at"));

    tiny.edit("mine", SUMS, "/// The same", "pub fn minus(n: i32) -> i32 { -n }\n/// The same");
    tiny.edit("mine", SIGNS, "n - s01_sums::double(n)", "s01_sums::minus(n)");
    assert!(refusal(&tiny, "negate").contains(&format!("`minus` is at {SUMS}:")));

    tiny.edit("mine", "s01-sums/Cargo.toml", "[dependencies]", "[dependencies]\nnum-sums = '1'");
    tiny.edit("mine", SUMS, "double(double(n))", "num_sums::four(n)");
    assert!(refusal(&tiny, "quadruple").contains("You added `num_sums` to s01-sums/Cargo.toml"));

    tiny.edit("mine", SUMS, "num_sums::four(n)", "misspelt(n)");
    assert!(!refusal(&tiny, "quadruple").contains("but a check"));
}

#[test]
fn an_exercise_has_advice_for_a_known_wrong_turn() {
    let tiny = Tiny::new();
    let advice =
        "advice = [{ when = ['N * N', 'mismatched types'], say = 'Add it to itself.' }]\nminutes";
    tiny.edit("course", "exercises/s01-sums/10-double.toml", "minutes", advice);
    tiny.ok("course", "init ../mine --solved");
    for (answer, is_known) in [("n*n", true), ("1.5", true), ("n * 3", false)] {
        tiny.edit("mine", SUMS, "n * 2", answer);
        assert_eq!(refusal(&tiny, "double").contains("Add it to itself."), is_known, "{answer}");
        tiny.edit("mine", SUMS, answer, "n * 2");
    }
}

#[test]
fn a_run_names_the_bugs_that_are_still_planted() {
    let tiny = Tiny::new();
    tiny.edit("course", "Cargo.toml", "\"s0*\"", "\"s0*\", \"support/*\"");
    tiny.write(
        "course/support/terminal/Cargo.toml",
        "package = { name = 'terminal', edition = '2024' }",
    );
    tiny.write("course/support/terminal/src/lib.rs", "mod run;\npub use run::run;\n");
    tiny.write("course/support/terminal/src/run.rs", "pub fn run(job: fn()) {\n    job()\n}\n");
    let terminal = "[dependencies]\nterminal.path = '../support/terminal'";
    tiny.edit("course", "s02-signs/Cargo.toml", "[dependencies]", terminal);
    tiny.write("course/s02-signs/src/main.rs", "fn main() { terminal::run(|| println!(\"ran\")) }");
    tiny.ok("course", "init ../mine");
    let run = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "-p", "s02-signs"]).current_dir(tiny.path("mine"));
        let ran = Ran::of(cargo.env_remove("CARGO_TARGET_DIR").env_remove("RUSTFLAGS"));
        assert_eq!(ran.stdout, "ran\n", "{}", ran.stderr);
        ran.stderr
    };
    let said = run();
    assert!(said.contains("\n  next: Make {next}") && !said.contains("self.0"), "{said}");

    tiny.edit("mine", SUMS, "self.0 + 2", "self.0 + 3");
    refusal(&tiny, "next");
    assert!(run().contains("next:"), "a wrong mend is no mend");
    tiny.edit("mine", SUMS, "self.0 + 3", "self.0 + 2 - 1");
    assert_eq!(run(), "");
    tiny.ok("mine", "reset next");
    assert!(run().contains("next:"));
}

#[test]
fn the_real_course_gives_its_workspaces_the_notice() {
    let tiny = Tiny::new();
    let mut init = tiny.command("course", "init");
    assert_eq!(
        Ran::of(init.arg(tiny.path("real")).current_dir(env!("CARGO_MANIFEST_DIR"))).code,
        0
    );
    assert!(tiny.read("real/support/terminal/src/run.rs").contains("planted::Notice"));
    let programs = |note: &str| tiny.read(&format!("real/.course/planted/{note}"));
    assert!(programs("005-short-memory").lines().next().unwrap().contains("s19b-agent-as-server"));
    assert!(programs("027-back-door").starts_with("s19-mcp\n"));
}

#[test]
fn an_await_out_of_place_is_explained_in_any_exercise() {
    let tiny = Tiny::with_workspace("--solved");
    for (answer, advice) in [
        ("async fn twice(n: i32) -> i32 { n + n } twice(n)", Some("An `.await` is missing")),
        ("async fn twice(_: &mut i32) {} let mut m = n; twice(&mut m); m", Some("is missing")),
        ("drop(async { n.await }); n + n", Some("an `.await` too many")),
        ("/* impl Future<Output = i32> */ 0.5", None),
    ] {
        tiny.edit("mine", SUMS, "n * 2", answer);
        let said = refusal(&tiny, "double");
        assert_eq!(said.contains("docs/async.md"), advice.is_some(), "{said}");
        assert!(said.contains(advice.unwrap_or("mismatched types")), "{said}");
        tiny.edit("mine", SUMS, answer, "n * 2");
    }
}
