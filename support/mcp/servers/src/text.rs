//! The `text` server: five exact jobs that a model would otherwise guess at.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use s02_tools::Pool;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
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

/// It walks the text, since a `Value` would change a number that does not fit in 64 bits.
fn query_json(Query { json, pointer }: Query) -> Result<String> {
    let document: &RawValue = serde_json::from_str(&json).context("json does not parse")?;
    ensure!(pointer.matches('/').count() <= 128, "the pointer is over the limit of 128 steps");
    let mut steps = pointer.split('/');
    let root = steps.next().filter(|start| start.is_empty()).map(|_| document);
    let found = root.and_then(|root| steps.try_fold(root, step_into));
    let missing = || format!("nothing is at `{pointer}`; a pointer looks like /users/0/name");
    let found = found.with_context(missing)?.get();
    Ok(models::parse_exact(found).map_or_else(|_| found.into(), |value| value.to_string()))
}

fn step_into<'a>(json: &'a RawValue, step: &str) -> Option<&'a RawValue> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json.get()) {
        return items.get(step.parse::<usize>().ok()?).copied();
    }
    let mut fields: HashMap<String, &RawValue> = serde_json::from_str(json.get()).ok()?;
    fields.remove(&step.replace("~1", "/").replace("~0", "~"))
}
