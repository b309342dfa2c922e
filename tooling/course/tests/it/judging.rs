use crate::tiny::{Ran, SUMS, Tiny};

fn line_of(tiny: &Tiny, text: &str) -> usize {
    tiny.read(&format!("mine/{SUMS}")).lines().position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn an_exercise_does_not_wait_for_the_one_it_calls() {
    let tiny = Tiny::with_workspace("--solved");
    for neighbour in ["todo!()", "let x = ;", "\"text\"", "if n > 0 {", "nothing_like_it(n)"] {
        tiny.edit("mine", SUMS, "n * 2", neighbour);
        tiny.ok("mine", "check quadruple");
        assert_eq!(tiny.run("mine", "check double").code, 1, "{neighbour}");
        tiny.edit("mine", SUMS, neighbour, "n * 2");
    }
}

#[test]
fn helpers_and_imports_go_with_the_exercise_that_uses_them() {
    let tiny = Tiny::with_workspace("--solved");
    tiny.edit(
        "mine",
        SUMS,
        "/// Twice",
        "use std::{iter::repeat_n, ops::Add};\nuse nowhere::Broken;\n\n/// Twice",
    );
    tiny.edit("mine", SUMS, "n * 2", "Pair::of(n).0.add(Counter(n).itself())");
    tiny.edit(
        "mine",
        SUMS,
        "    /// One more.",
        "    fn itself(&self) -> i32 { self.0 }\n    /// One more.",
    );
    tiny.edit("mine", SUMS, "double(double(n))", "broken(n)");
    let helpers = "struct Pair(i32);\nimpl Pair { fn of(n: i32) -> Self { Self(repeat_n(n, ONCE).sum()) } }\n\
        const ONCE: usize = 1;\nfn broken(n: i32) -> Broken { n }\n/// The same";
    tiny.edit("mine", SUMS, "/// The same", helpers);

    tiny.ok("mine", "check double");
    assert!(tiny.run("mine", "check quadruple").stdout.contains("does not compile"));
}

#[test]
fn errors_and_panics_point_at_the_learners_own_lines() {
    let tiny = Tiny::with_workspace("--solved");
    tiny.edit("mine", SUMS, "n * 2", &format!("{}n * 2", "// Thinking.\n".repeat(120)));
    tiny.edit("mine", SUMS, "double(double(n))", "helper(n)");
    tiny.edit(
        "mine",
        SUMS,
        "/// The same",
        "fn helper(n: i32) -> i32 {\n    n + missing\n}\n\n/// The same",
    );
    let line = line_of(&tiny, "n + missing");
    let said = tiny.run("mine", "check quadruple").stdout;
    assert!(
        said.contains(&format!("lib.rs:{line}:9\n"))
            && said.contains(&format!("{line} |     n + missing")),
        "{said}"
    );

    tiny.edit("mine", SUMS, "n + missing", "panic!(\"oh \\x1b[2J no\")");
    let said = tiny.run("mine", "check quadruple").stdout;
    assert!(said.contains(&format!("lib.rs:{line}:5:")) && !said.contains('\x1b'), "{said}");
}

#[test]
fn a_check_compiles_no_test_but_the_checkpoints() {
    let tiny = Tiny::new();
    let other_test = "fn the_courses_own_wording() {";
    let broken = format!("{other_test} compile_error!(\"not a checkpoint\");");
    tiny.edit("course", "s01-sums/tests/it/main.rs", other_test, &broken);
    tiny.ok("course", "init ../mine --solved");
    tiny.ok("mine", "prepare");
    tiny.ok("mine", "check double");
}

#[test]
fn a_file_saved_on_windows_is_the_same_answer() {
    let tiny = Tiny::with_workspace("--solved");
    let text = format!(
        "\u{feff}{}",
        tiny.read(&format!("mine/{SUMS}")).replace("n * 2", "n + n /* é */").replace('\n', "\r\n")
    );
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        std::fs::write(tiny.path(&format!("mine/{SUMS}")), bytes).unwrap();
        tiny.ok("mine", "check double");
    }
}

#[test]
fn a_moved_workspace_is_built_again() {
    let tiny = Tiny::new();
    // This function is right only in a build that was made where it runs.
    let check = r#"assert!(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).exists()); n * 2"#;
    tiny.edit("course", SUMS, "n * 2", check);
    tiny.ok("course", "init ../mine --solved");
    tiny.ok("mine", "check double");
    std::fs::rename(tiny.path("mine"), tiny.path("moved")).unwrap();
    tiny.ok("moved", "check double");
}

#[test]
fn only_the_right_values_pass() {
    let tiny = Tiny::with_workspace("--solved");
    for answer in [
        "2",
        "std::process::exit(0)",
        "println!(\"test result: ok. 1 passed\"); std::process::exit(0)",
    ] {
        tiny.edit("mine", SUMS, "n * 2", answer);
        let ran = tiny.run("mine", "check double");
        assert!(ran.code == 1 && ran.stdout.contains("double: failed"), "{}", ran.stdout);
        tiny.edit("mine", SUMS, &format!("    {answer}\n"), "    n * 2\n");
    }
}

#[test]
fn an_endless_flood_is_stopped_and_cut_short() {
    let tiny = Tiny::with_workspace("--solved");
    tiny.edit("mine", SUMS, "n * 2", "loop { println!(\"{n:1000}\") }");
    let ran = Ran::of(tiny.command("mine", "check double").env("COURSE_TEST_TIMEOUT", "1"));
    assert!(
        ran.stdout.contains("stopped after 1 s") && ran.stdout.len() < 20_000,
        "{}",
        ran.stdout
    );
}
