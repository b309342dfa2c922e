use std::fs;

use insta::assert_snapshot;
use models::Status;
use serde_json::{Value, json};

use crate::{Project, call};

/// Runs a tool on a file that holds `before`, and returns what the file holds afterwards.
async fn changed(before: &[u8], tool: &str, mut arguments: Value) -> Vec<u8> {
    let project = Project::new(&[]);
    let file = project.scratch.path().join("a.txt");
    fs::write(&file, before).unwrap();
    arguments["path"] = json!("a.txt");
    let output = project.run(tool, arguments).await;
    assert_eq!(output.status, Status::Ok, "{}", output.text());
    fs::read(file).unwrap()
}

async fn edited(before: &[u8], old: &str, new: &str) -> Vec<u8> {
    changed(before, "edit_file", json!({"old_text": old, "new_text": new})).await
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[tokio::test]
async fn an_edit_needs_exactly_one_match() {
    let project = Project::new(&[("a.txt", "one\ntwo\ntwo\naaa\n")]);
    let edit = |old| call("edit_file", json!({"path": "a.txt", "old_text": old, "new_text": "2"}));
    let read = call("read_file", json!({"path": "a.txt"}));
    let calls = [edit("three"), edit("two"), edit("aa"), edit(""), edit("two\naaa"), read];
    assert_snapshot!(project.transcript(&calls).await);
}

#[tokio::test]
async fn an_edit_matches_either_line_ending_and_writes_the_files_own() {
    assert_eq!(edited(b"a\r\nb\r\n", "a\nb", "x\ny\nz").await, b"x\r\ny\r\nz\r\n");
    assert_eq!(edited(b"a\r\nb\r\n", "a\r\nb", "x\r\ny").await, b"x\r\ny\r\n");
    assert_eq!(edited(b"a\nb\n", "a\r\nb", "x\r\ny").await, b"x\ny\n");
    assert_eq!(edited(b"a\r\nb\r\n", "\nb", "").await, b"a\r\n");
    assert_eq!(edited(b"a\r\nb", "a\n", "a\na\n").await, b"a\r\na\r\nb");
}

#[tokio::test]
async fn an_edit_leaves_every_other_byte_alone() {
    assert_eq!(edited(b"a\nb\r\nc\r\nd\re", "a\nb\nc", "a\nB\nc").await, b"a\nB\r\nc\r\nd\re");
    assert_eq!(edited(b"\xef\xbb\xbfa = 1", "1", "2").await, b"\xef\xbb\xbfa = 2");
    assert_eq!(edited(b"caf\xe9 = 1", "1", "2").await, b"caf\xe9 = 2");
    assert_eq!(edited(&utf16("é = 1\r\n"), "é = 1", "è = 2").await, utf16("è = 2\r\n"));
}

#[tokio::test]
async fn a_rewritten_file_is_saved_the_way_it_was() {
    let content = || json!({"content": "x\ny\n"});
    assert_eq!(changed(&utf16("a\r\n"), "write_file", content()).await, utf16("x\r\ny\r\n"));
    assert_eq!(changed(b"a\n", "write_file", content()).await, b"x\ny\n");
}

#[tokio::test]
async fn a_write_makes_folders_but_only_inside_the_workspace() {
    let write = |path| call("write_file", json!({"path": path, "content": "hi"}));
    let read = call("read_file", json!({"path": "new/deep/a.txt"}));
    let calls = [write("new/deep/a.txt"), read, write("new"), write("other/"), write("../a.txt")];
    assert_snapshot!(Project::new(&[]).transcript(&calls).await);
}

#[tokio::test]
async fn one_damaged_byte_does_not_change_a_files_encoding() {
    let damaged = ["é ok\né ok\n".as_bytes(), b"\xff"].concat();
    let project = Project::new(&[]);
    let file = project.scratch.path().join("a.txt");
    fs::write(&file, &damaged).unwrap();
    let write = json!({"path": "a.txt", "content": "é"});
    assert!(project.run("write_file", write).await.text().contains("is only a guess"));
    let edit = json!({"path": "a.txt", "old_text": "ok\né", "new_text": "è", "encoding": "utf-8"});
    assert!(project.run("edit_file", edit).await.text().contains("byte at offset 12"));
    assert_eq!(fs::read(file).unwrap(), damaged);
}

#[tokio::test]
async fn a_guess_is_named_and_the_model_can_name_another_encoding() {
    let project = Project::new(&[]);
    let file = project.scratch.path().join("a.c");
    fs::write(&file, b"// \xB2\xCE\xCA\xFD\nint x;\n").unwrap();
    let read = |encoding| call("read_file", json!({"path": "a.c", "encoding": encoding}));
    let edit = |encoding| {
        let (old, new) = ("int x;", "int x; // 中文");
        call(
            "edit_file",
            json!({"path": "a.c", "old_text": old, "new_text": new, "encoding": encoding}),
        )
    };
    let calls = [read(""), edit(""), edit("chinese-ish"), edit("gbk"), read("gbk")];
    assert_snapshot!(project.transcript(&calls).await);
    assert_eq!(fs::read(file).unwrap(), b"// \xB2\xCE\xCA\xFD\nint x; // \xD6\xD0\xCE\xC4\n");
}

#[tokio::test]
async fn a_tilde_does_not_become_a_folder() {
    let project = Project::new(&[]);
    let output = project.run("write_file", json!({"path": "~/a.txt", "content": ""})).await;
    assert_eq!(output.status, Status::Error);
    assert!(!project.scratch.path().join("~").exists());
}

#[tokio::test]
async fn a_path_that_is_nearly_right_is_pointed_out_by_every_tool() {
    let (project, path) = (Project::new(&[("报告2026/a.md", "a")]), "报告 2026/a.md");
    for (tool, arguments) in [
        ("read_file", json!({"path": path})),
        ("edit_file", json!({"path": path, "old_text": "a", "new_text": "b"})),
        ("write_file", json!({"path": path, "content": "b"})),
    ] {
        let text = project.run(tool, arguments).await.text();
        assert!(text.ends_with("did you mean `报告2026` for `报告 2026`?"), "{tool}: {text}");
    }
}
