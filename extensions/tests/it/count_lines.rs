use extensions::add_count_lines;
use insta::assert_snapshot;
use models::{Status, ToolCall};
use s01_loop::Workspace;
use s02_tools::{Dispatch, Pool};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;
use terminal::Scratch;

fn project() -> (Scratch, Workspace, Pool) {
    let scratch = Scratch::with_files(&[
        ("app/notes.txt", "one\ntwo\nthree\n"),
        ("app/no-last-newline.txt", "one\ntwo"),
        ("app/empty.txt", ""),
        ("app/.env", "KEY=1\nOTHER=2\n"),
        ("outside.txt", "one\ntwo\n"),
    ])
    .unwrap();
    let workspace = Workspace::open(&scratch.path().join("app")).unwrap();
    let pool = add_count_lines(Pool::default(), &workspace).unwrap();
    assert!(
        pool.contains("count_lines"),
        "exercise my-tool: the pool has no tool `count_lines` yet"
    );
    (scratch, workspace, pool)
}

/// The wording of a failure is the learner's own, so only its status is shown.
async fn count(tools: impl Dispatch, paths: &[&str]) -> String {
    let mut text = String::new();
    for path in paths {
        let call = ToolCall {
            id: "call".into(),
            name: "count_lines".into(),
            arguments: json!({"path": path}),
        };
        let output = tools.run(&call).await;
        let said = if output.status == Status::Ok {
            format!(": {}", output.text())
        } else {
            String::new()
        };
        text += &format!("{path:20} {}{said}\n", output.status);
    }
    text
}

#[tokio::test]
async fn it_counts() {
    let (_scratch, _, pool) = project();
    assert_snapshot!(
        count(pool, &["notes.txt", "no-last-newline.txt", "empty.txt", "missing.txt"]).await
    );
}

#[tokio::test]
async fn the_gate_already_knows_what_to_do() {
    let (_scratch, workspace, pool) = project();
    let policy = Policy::new(&workspace, Mode::Default).deny("Read(.env)").unwrap();
    let results =
        count(Gate::new(policy, pool, Nobody), &["notes.txt", ".env", "../outside.txt"]).await;
    assert_snapshot!(format!("with --deny 'Read(.env)', and nobody to ask:\n{results}"));
}
