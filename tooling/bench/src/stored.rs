//! What the conversations that are already stored cost a run that needs one of them, or none.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::figures::{median, ratio};
use crate::runs::Host;

const CONVERSATIONS: usize = 2000;
const TURNS: usize = 8;
const RESULT_BYTES: usize = 9300;
const ROUNDS: usize = 21;

/// `binary` is a `full-agent` to measure, in place of a release build.
pub(crate) fn against_none(binary: Option<&Path>) -> Result<()> {
    let binary = match binary {
        Some(binary) => std::path::absolute(binary)?,
        None => Host::new("full-agent")?.binary().into(),
    };
    let scratch = tempfile::tempdir()?;
    let [project, empty, full] = ["project", "empty", "full"].map(|it| scratch.path().join(it));
    fs::create_dir(&project)?;
    let script = json!({"repeat": true, "turns": [{"say": "Hello."}]});
    fs::write(project.join("script.json"), script.to_string())?;
    let megabytes = fill(&full)? as f64 / 1e6;

    let millis = |home: &Path, flags: &[&str]| {
        let mut ask = Command::new(&binary);
        ask.args(["ask", "Hello?", "--model=script:script.json"]).args(flags);
        ask.current_dir(&project).env("AGENT_HOME", home).stdin(Stdio::null());
        let (start, ran) = (Instant::now(), ask.output()?);
        let (millis, shown) = (start.elapsed().as_secs_f64() * 1e3, str::from_utf8(&ran.stderr)?);
        ensure!(ran.stdout == b"Hello.\n" && !shown.contains("not saved"), "it failed:\n{shown}");
        Ok(millis)
    };
    println!(
        "\nfull-agent, {CONVERSATIONS} stored conversations ({megabytes:.0} MB) against none: \
         medians of {ROUNDS} interleaved rounds"
    );
    for (name, flags) in [("ask", &[][..]), ("ask --continue", &["--continue"])] {
        let (_, first) = (millis(&empty, flags)?, millis(&full, flags)?);
        let round = |_| Ok([millis(&full, flags)?, millis(&empty, flags)?]);
        let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
        let [many, none] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));
        println!(
            "  {name:15} none {none:.1} ms, many {many:.1} ms: {}. The first, with no cache: \
             {first:.0} ms",
            ratio(rounds)
        );
    }
    Ok(())
}

/// Writes a journal with no cache beside it, as an earlier release leaves one. Returns its size.
fn fill(home: &Path) -> Result<u64> {
    let path = home.join("conversations/journal.jsonl");
    disk::write_private(&path, b"")?;
    let mut journal = BufWriter::new(File::create(&path)?);
    let call = json!({"id": "call_1", "name": "read_file", "arguments": {"path": "notes.txt"}});
    let content = json!([{"type": "text", "text": "x".repeat(RESULT_BYTES)}]);
    let turn = [
        json!({"message": {"user": "Read the notes."}}),
        json!({"message": {"assistant": {"text": "", "calls": [call]}}}),
        json!({"message": {"results": [{"call_id": "call_1", "status": "ok", "content": content}]}}),
        json!({"message": {"assistant": {"text": "I have read them.", "calls": []}}}),
        json!({"ended": {"outcome": "done"}}),
    ];
    let turn = turn.map(|event| event.to_string());
    for number in 0..CONVERSATIONS {
        for event in turn.iter().cycle().take(TURNS * turn.len()) {
            let name = format!("00000000-{number:08x}");
            writeln!(journal, r#"{{"version":1,"conversation":"{name}","event":{event}}}"#)?;
        }
    }
    let file = journal.into_inner()?;
    file.sync_all()?;
    Ok(file.metadata()?.len())
}
