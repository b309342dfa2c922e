use insta::assert_snapshot;
use serde_json::json;

use crate::{agent, call, json_of, play, say, told};

const PNG: &[u8] =
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89";

#[test]
fn plan_mode_can_look_around_and_gitignore_holds() {
    let program = agent()
        .file(".gitignore", "\u{feff}*.log\r\n/build/\r\n!keep.log\r\n")
        .file(".git/config", "tea")
        .file(".github/ci.yml", "tea")
        .file("build/out.txt", "tea")
        .file("src/.gitignore", "made.rs\n")
        .file("src/made.rs", "tea")
        .file("src/main.rs", "coffee\ntea")
        .file("src/run.log", "tea")
        .file("keep.log", "tea")
        .file("logo.png", PNG);
    std::fs::write(program.workspace().with_file_name(".gitignore"), "*.rs").unwrap();
    let plan = |tool, arguments| told(&program, tool, arguments, &["--mode=plan"]);
    assert_snapshot!(
        plan("list_files", json!({}))
            + &plan("list_files", json!({"path": "src"}))
            + &plan("search_files", json!({"text": "tea"}))
            + &plan("search_files", json!({"text": "tea", "path": "build"}))
            + &plan("search_files", json!({"text": "tea", "path": "src/run.log"}))
            + &plan("search_files", json!({"text": ""}))
            + &plan("list_files", json!({"path": "nope"}))
    );
}

#[test]
fn gitignore_holds_before_git_init() {
    let program = agent().file(".gitignore", "a.txt").file("a.txt", "").file("b.txt", "");
    let said = told(&program, "list_files", json!({}), &[]);
    assert!(said.contains("ok:\n.gitignore\nb.txt\n[Left out, by .gitignore: a.txt."), "{said}");
}

#[test]
fn every_spelling_of_a_rule_keeps_a_file_out_of_a_search() {
    let program = agent().file("a.txt", "key: public").file("secrets/deep/b.cfg", "key: hunter2");
    for rule in [
        "Read(secrets)",
        "Read(secrets/)",
        "Read(./secrets/**)",
        "Read(*.cfg)",
        "Read(secrets/deep/b.cfg)",
        "Read(SECRETS/**)",
        "read_file(secrets/**)",
        "Grep(secrets/**)",
        "search_files(*.cfg)",
    ] {
        for path in [".", "secrets", "secrets/deep/../deep", "secrets/deep/b.cfg"] {
            let flags = ["--deny", rule, "--mode=bypass"];
            let said = told(&program, "search_files", json!({"text": "key", "path": path}), &flags);
            assert!(
                !said.contains("hunter2") && said.contains("public") == (path == "."),
                "{said}"
            );
        }
    }
}

#[test]
fn a_folder_outside_the_workspace_asks() {
    let said = told(&agent(), "list_files", json!({"path": ".."}), &[]);
    assert!(said.contains("denied:") && said.contains("nobody to ask"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_link_is_no_way_round() {
    let program = agent().file("real/a.txt", "hunter2");
    std::fs::write(program.home().join("b.txt"), "hunter2").unwrap();
    for (target, link) in [("real", "alias"), ("../home", "out"), ("../home/b.txt", "b.txt")] {
        std::os::unix::fs::symlink(target, program.workspace().join(link)).unwrap();
    }
    let search = |path, rule| {
        let said = told(&program, "search_files", json!({"text": "hunt", "path": path}), &[rule]);
        said.contains("hunter2")
    };
    assert!(search("alias", "--deny=Read(other)"));
    assert!(!search("alias", "--deny=Read(alias/a.txt)"));
    for path in [".", "alias", "out", "b.txt"] {
        assert!(!search(path, "--deny=Read(real/a.txt)"), "{path}");
    }
}

#[test]
fn an_image_reaches_the_model() {
    let huge = [PNG, &vec![0; 4 << 20]].concat();
    let program =
        agent().file("shot", PNG).file("huge.png", huge).file("a.png", "GIF89a, in words");
    let program = program.file("a.bin", [0, 1, 2, 3].repeat(10));
    let read = |path| told(&program, "read_file", json!({"path": path}), &[]);
    assert_snapshot!(read("a.png") + &read("huge.png") + &read("a.bin"));

    let result = json_of(&program, &["call", "read_file", r#"{"path": "shot"}"#]);
    assert_eq!(result["content"][0]["mimeType"], "image/png");
    play(&program, &[call("read_file", json!({"path": "shot"})), say("A dot.")]);
    let ran = program.run(&["ask", "Look.", "--wire"]);
    assert!(ran.stderr.contains("media_type") && ran.stderr.contains("iVBORw0KGgo"), "{ran}");
}

#[test]
fn claude_codes_names_deny_the_whole_tool() {
    let program = agent().file("a.txt", "tea");
    let is_denied = |tool, arguments, rule| {
        told(&program, tool, arguments, &["--deny", rule]).contains("\ndenied:")
    };
    for (rule, denies) in [("Grep", (false, true)), ("Glob", (true, false)), ("Read", (true, true))]
    {
        let list = is_denied("list_files", json!({}), rule);
        assert_eq!(
            (list, is_denied("search_files", json!({"text": "tea"}), rule)),
            denies,
            "{rule}"
        );
    }
}
