//! Checkpoints that only the exercises need.

use insta::assert_snapshot;
use testing::Program;

use crate::{ask, load, program};

fn kitchen() -> Program {
    program()
        .file(".claude/skills/tea/SKILL.md", "---\ndescription: Make tea.\n---\nBoil water.")
        .file(".claude/commands/toast.md", "---\ndescription: Make toast.\n---\nIt is !`date`.")
}

#[test]
fn a_skill_comes_with_its_folder() {
    let program = kitchen().file(".claude/commands/jam.md", "Look in ${CLAUDE_PROJECT_DIR}.");
    let loaded = ["tea", "jam", "toast", "soup"].map(|name| load(&program, name, &[]));
    assert_snapshot!(loaded.join("\n-----\n"));
}

#[test]
fn a_request_has_each_description_and_no_body() {
    let tools = kitchen().run(&["tools", "--json"]).stdout;
    let row = |text| {
        format!("{text:12} {}\n", if tools.contains(text) { "is sent" } else { "is not sent" })
    };
    assert_snapshot!(
        ["tea", "Make tea.", "Boil water.", "Make toast.", "It is !"].map(row).concat()
    );
}

#[test]
fn a_commands_file_meets_the_gate() {
    let program = program()
        .file(".claude/commands/show.md", "Look at @$0")
        .file("notes.txt", "pelican")
        .file(".env", "swordfish")
        .file("diary.txt", "heron");
    // Any gate keeps `.env` back. Only one with the user's rules in it knows of the diary.
    let rules = ["--deny", "Read(.env)", "--deny", "Read(diary.txt)"];
    let files = [("notes.txt", "pelican"), (".env", "swordfish"), ("diary.txt", "heron")];
    let row = |(file, content)| {
        let ran = ask(&program, &format!("/show {file}"), &rules);
        format!("{file:10} reaches the model: {}\n", ran.stdout.contains(content))
    };
    assert_snapshot!(files.map(row).concat());
}
