//! The bundled tools, called directly. s19's tests call them over MCP.

use insta::assert_snapshot;
use models::ToolCall;
use s02_tools::{Dispatch, Pool};
use serde_json::{Value, json};

async fn transcript(pool: Pool, calls: &[(&str, Value)]) -> String {
    let mut text = String::new();
    for (name, arguments) in calls {
        let call =
            ToolCall { id: String::new(), name: (*name).into(), arguments: arguments.clone() };
        let output = pool.run(&call).await;
        let result = output.text().trim_end().replace('\n', "\n    ");
        text += &format!("{name} {arguments}\n    {}: {result}\n", output.status);
    }
    text
}

#[tokio::test]
async fn text_tools() {
    let calls = [
        ("count", json!({"text": "café au\nlait"})),
        ("sha256", json!({"text": "abc"})),
        ("diff", json!({"old": "a\nb\n", "new": "a\nc\n"})),
        ("extract", json!({"text": "v1.2 and v3.4", "pattern": r"\d\.\d"})),
        ("extract", json!({"text": "", "pattern": "("})),
        ("query_json", json!({"json": "{\"a\": [1, 2]}", "pointer": "/a/1"})),
        ("query_json", json!({"json": "{\"a\": [1, 2]}", "pointer": "a.1"})),
        ("query_json", json!({"json": "{\"a/b\": [25000000000000000001]}", "pointer": "/a~1b/0"})),
        ("query_json", json!({"json": "[1e999, {\"x\": 94.52706955539223}]", "pointer": "/1"})),
    ];
    assert_snapshot!(transcript(servers::text_tools().unwrap(), &calls).await);
}

#[tokio::test]
async fn listing_and_searching_stay_inside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    for file in ["app/b.txt", "app/src/a.txt", "app/.git/config", "secret.txt"] {
        disk::write_atomic(&outer.path().join(file), b"one\r\nneedle\r\n").unwrap();
    }
    let folder = outer.path().join("app");
    #[cfg(unix)]
    for (link, target) in [("up", ".."), ("leak.txt", "../secret.txt")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    let calls = [
        ("list_files", json!({})),
        ("list_files", json!({"path": ".."})),
        ("list_files", json!({"path": "missing"})),
        ("search_files", json!({"text": "needle"})),
        ("search_files", json!({"text": "thread", "path": "src"})),
    ];
    assert_snapshot!(transcript(servers::file_tools(&folder).unwrap(), &calls).await);
}

#[tokio::test]
async fn a_search_says_which_files_it_skipped() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..30 {
        std::fs::write(folder.path().join(format!("{number}.png")), b"\0\0\0needle").unwrap();
    }
    std::fs::write(folder.path().join("big.log"), "needle\n".repeat(1_300_000)).unwrap();
    let calls = [("search_files", json!({"text": "needle"}))];
    let text = transcript(servers::file_tools(folder.path()).unwrap(), &calls).await;
    let lines: Vec<_> = text.lines().skip(1).map(str::trim).collect();
    assert_eq!(lines[0], "ok: No matches.");
    assert_eq!(lines[1], "[Skipped big.log: it has 9100000 bytes, over the limit of 8388608.]");
    assert_eq!(lines[2], "[Skipped 0.png: it is a binary file, not text.]");
    assert_eq!(lines[21..], ["[Skipped 11 more. Try a narrower path.]"]);
}
