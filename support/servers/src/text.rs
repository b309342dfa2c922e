//! The `text` server: five exact jobs that a model would otherwise guess at.

use std::time::Duration;

use anyhow::{Context, Result};
use regex_lite::Regex;
use s02_tools::Pool;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::function::Function;

/// The five tools.
pub fn text_tools() -> Result<Pool> {
    Pool::default()
        .with(Function("count", "Count the lines, words and characters in a text.", count))?
        .with(Function("diff", "Compare two texts line by line.", diff))?
        .with(Function("sha256", "Give the SHA-256 hash of a text.", sha256))?
        .with(Function("extract", "List every match of a regular expression.", extract))?
        .with(Function("query_json", "Pick one value out of a JSON document.", query_json))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Text {
    text: String,
}

fn count(Text { text }: Text) -> Result<String> {
    let (lines, words) = (text.lines().count(), text.split_whitespace().count());
    Ok(format!("lines: {lines}, words: {words}, characters: {}", text.chars().count()))
}

fn sha256(Text { text }: Text) -> Result<String> {
    Ok(Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Diff {
    old: String,
    new: String,
}

fn diff(Diff { old, new }: Diff) -> Result<String> {
    if old == new {
        return Ok("The texts are the same.".into());
    }
    // Past the timeout the diff is still right, but may not be the shortest.
    let diff =
        similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&old, &new);
    Ok(diff.unified_diff().to_string())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Extract {
    text: String,
    /// A regular expression, without look-around
    pattern: String,
}

fn extract(Extract { text, pattern }: Extract) -> Result<String> {
    let pattern = Regex::new(&pattern).context("pattern is not a regular expression")?;
    let found: Vec<_> = pattern.find_iter(&text).map(|found| found.as_str()).collect();
    Ok(if found.is_empty() { "No matches.".into() } else { found.join("\n") })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Query {
    /// The document, as text
    json: String,
    /// A JSON Pointer, such as /users/0/name
    pointer: String,
}

fn query_json(Query { json, pointer }: Query) -> Result<String> {
    let document: Value = serde_json::from_str(&json).context("json does not parse")?;
    let missing = || format!("nothing is at `{pointer}`; a pointer looks like /users/0/name");
    Ok(document.pointer(&pointer).with_context(missing)?.to_string())
}
