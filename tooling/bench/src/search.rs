//! What deny rules add to a search, which has to put each of its files to them.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::runs::{self, Host};

const FILES: usize = 50_000;
/// One of each shape: a name, a pattern, and a folder.
const RULES: [&str; 3] = ["Read(.env)", "Read(*.pem)", "Read(secrets/**)"];

pub(crate) fn under_rules() -> Result<()> {
    let (host, project) = (Host::new("full-agent")?, tempfile::tempdir()?);
    let write = |name: &str, text: &str| {
        let file = project.path().join(name);
        fs::create_dir_all(file.parent().unwrap_or(&file)).and_then(|()| fs::write(&file, text))
    };
    let filler = "fn nothing_to_see() {}\n".repeat(20);
    for number in 0..FILES {
        write(&format!("src/{}/{}/{number}.rs", number / 1000, number / 50), &filler)?;
    }
    write("src/last.rs", "pelican")?;
    write("secrets/plan.txt", "pelican")?;

    println!("\nfull-agent call search_files, {FILES} files: medians of {}", runs::ROUNDS);
    let workspace = project.path().display().to_string();
    let call = ["call", "search_files", r#"{"text": "pelican"}"#, "--workspace", &workspace];
    let denied = [&call[..], &RULES.map(|rule| ["--deny", rule]).concat()].concat();
    let runs = runs::compare(&[host.line(&call, 0, &[])?, host.line(&denied, 0, &[])?])?;
    let hits = [0, 1].map(|which| {
        let result: Value = serde_json::from_str(&runs[which].stdout).unwrap_or_default();
        result["content"].to_string().matches(":1: pelican").count()
    });
    ensure!(hits == [2, 1], "the searches found {hits:?} lines, and not [2, 1]");
    let [none, three] = [0, 1].map(|which| runs[which].seconds);
    println!("  no rule {none:.2} s, three deny rules {three:.2} s: {:.2}×", three / none);
    Ok(())
}
