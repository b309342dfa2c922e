//! Whether a prompt gets dearer as a chat goes on. Compaction keeps each request within the window,
//! so whatever still grows is a wrapper that reads the whole history.

use std::fs::{self, File};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::figures::{median, ratio};
use crate::runs::{Host, ROUNDS};
use crate::usage;

const PROMPTS: [usize; 2] = [600, 60];
/// Small enough that the shorter chat is compacted several times too.
const WINDOW: &str = "6000";

pub(crate) fn long_against_short() -> Result<()> {
    let host = Host::new("full-agent")?;
    println!("\nfull-agent chat, each prompt reads a new file, scripted: medians of {ROUNDS}");
    let workspace = tempfile::tempdir()?;
    let mut turns = vec![json!({"when": "You summarise", "say": "So far, so good."})];
    for number in 0..PROMPTS[0] {
        let path = format!("{number}.txt");
        fs::write(workspace.path().join(&path), "All is well.\n".repeat(80))?;
        turns.push(json!({"calls": [{"name": "read_file", "arguments": {"path": path}}]}));
        turns.push(json!({"say": format!("{}Done.", "word ".repeat(80))}));
    }
    // The stand-in looks through its script at each turn, so both chats get the same one.
    let script = host.file("script.json", &json!({"in_order": true, "turns": turns}))?;
    let (model, folder) = (format!("script:{script}"), workspace.path().display().to_string());
    let args = ["chat", "--model", &model, "--context-window", WINDOW, "--workspace", &folder];
    let line = host.line(&args, 0, &[])?;

    let chat = |prompts: usize| {
        let input = workspace.path().join("prompts");
        fs::write(&input, "Read the next one.\n".repeat(prompts))?;
        let run = usage::of(&line, File::open(input)?.into())?;
        ensure!(run.stdout.matches("Done.").count() == prompts, "not every prompt was answered");
        Ok(run.cpu_seconds)
    };
    let rounds = (0..ROUNDS).map(|_| Ok([chat(PROMPTS[0])?, chat(PROMPTS[1])?]));
    let rounds = rounds.collect::<Result<Vec<_>>>()?;
    let [long, short] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));
    let ([many, few], ratio) = (PROMPTS, ratio(rounds));
    println!("  CPU: {many} prompts {long:.2} s, {few} prompts {short:.2} s: {ratio}");
    Ok(())
}
