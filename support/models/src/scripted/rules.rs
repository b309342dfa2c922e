//! The checks that more than one vendor makes. They come from the vendors' SDKs and documents,
//! and from errors that users have published. A real vendor checks more.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use serde_json::Value;

use super::play::Declared;
use crate::json::{list, string};

pub(super) fn only_fields(value: &Value, what: &str, known: &[&str]) -> Result<()> {
    let fields = value.as_object().with_context(|| format!("{what} must be an object"))?;
    match fields.keys().find(|field| !known.contains(&field.as_str())) {
        Some(field) => bail!("{what} has an unknown field, {field}"),
        None => Ok(()),
    }
}

pub(super) fn text<'a>(value: &'a Value, field: &str) -> Result<&'a str> {
    value[field].as_str().with_context(|| format!("{field} must be a string"))
}

/// The text of a string, or of a list of parts.
pub(super) fn words(content: &Value) -> String {
    let parts = list(content).iter().map(|part| string(&part["text"]));
    content.as_str().into_iter().chain(parts).collect()
}

pub(super) fn filled_list<'a>(value: &'a Value, field: &str) -> Result<&'a [Value]> {
    let items = list(&value[field]);
    ensure!(!items.is_empty(), "{field} must be a list with at least one item");
    Ok(items)
}

pub(super) fn optional_list<'a>(value: &'a Value, field: &str) -> Result<&'a [Value]> {
    ensure!(value.get(field).is_none_or(Value::is_array), "{field} must be a list");
    Ok(list(&value[field]))
}

/// Checks for 1 to `max` ASCII letters, digits and characters of `extra`.
pub(super) fn word(what: &str, word: &str, extra: &str, max: usize) -> Result<()> {
    ensure!(
        (1..=max).contains(&word.len())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c)),
        "{what} {word:?} must be 1 to {max} letters, digits or any of {extra}"
    );
    Ok(())
}

pub(super) fn tool_list(tools: &[Declared<'_>], max: usize) -> Result<()> {
    ensure!(tools.len() <= max, "there are {} tools, and the limit is {max}", tools.len());
    let mut names = HashSet::new();
    match tools.iter().find(|tool| !names.insert(tool.name)) {
        Some(tool) => bail!("tool names must be unique, and {} is not", tool.name),
        None => Ok(()),
    }
}

pub(super) fn object_root(tool: &Declared<'_>, banned: &[&str]) -> Result<()> {
    let name = tool.name;
    ensure!(tool.schema["type"] == "object", "the schema of {name} must have type object");
    for keyword in banned {
        ensure!(
            tool.schema.get(keyword).is_none(),
            "the schema of {name} has {keyword} at its top level"
        );
    }
    Ok(())
}

/// Runs `check` on a tool's schema and on every schema inside it.
pub(super) fn each_schema(tool: &Declared<'_>, check: fn(&Value) -> Result<()>) -> Result<()> {
    let mut waiting = vec![tool.schema];
    while let Some(schema) = waiting.pop() {
        check(schema).with_context(|| format!("in the schema of {}", tool.name))?;
        for keyword in ["properties", "$defs", "definitions"] {
            waiting
                .extend(schema[keyword].as_object().into_iter().flat_map(|named| named.values()));
        }
        waiting.extend(
            ["anyOf", "oneOf", "allOf", "prefixItems"].iter().flat_map(|k| list(&schema[k])),
        );
        waiting.extend(
            ["items", "additionalProperties", "propertyNames", "not"]
                .iter()
                .filter_map(|k| schema.get(k)),
        );
    }
    Ok(())
}

/// What both of OpenAI's formats ask of a function.
pub(super) fn openai_function(function: &Value) -> Result<Declared<'_>> {
    let name = text(function, "name")?;
    let tool =
        Declared { name, description: &function["description"], schema: &function["parameters"] };
    word("the tool name", name, "_-", 64)?;
    if !tool.schema.is_null() {
        object_root(&tool, &["oneOf", "anyOf", "allOf", "enum", "not"])?;
        ensure!(
            tool.schema["properties"].is_object(),
            "the schema of {name} is missing properties"
        );
        each_schema(&tool, |schema| {
            ensure!(
                schema["type"] != "array" || schema.get("items").is_some(),
                "an array is missing items"
            );
            let keys = schema["patternProperties"].as_object().into_iter().flat_map(|p| p.keys());
            for pattern in keys.map(String::as_str).chain(schema["pattern"].as_str()) {
                let unknown = ["(?=", "(?!", "(?<=", "(?<!", r"\p{", r"\P{"];
                ensure!(
                    !unknown.iter().any(|mark| pattern.contains(mark)),
                    "regex lookaround and Unicode classes are not supported"
                );
            }
            Ok(())
        })?;
    }
    Ok(tool)
}

pub(super) fn image(mime_type: &str, data: &str) -> Result<()> {
    let file = base64::engine::general_purpose::STANDARD.decode(data).ok();
    let file = file.context("an image is not valid base64")?;
    let start: &[u8] = match mime_type {
        "image/png" => b"\x89PNG",
        "image/jpeg" => b"\xff\xd8\xff",
        "image/gif" => b"GIF8",
        "image/webp" => b"RIFF",
        _ => bail!("images of type {mime_type:?} are not supported"),
    };
    ensure!(file.starts_with(start), "an image is not the {mime_type} that it claims to be");
    Ok(())
}

pub(super) fn image_url(url: &Value) -> Result<()> {
    let parts = string(url).strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let (mime_type, data) = parts.context("an image must be a base64 data URL")?;
    image(mime_type, data)
}

/// The calls that have been made and not yet answered.
#[derive(Default)]
pub(super) struct Pending<'a> {
    made: HashSet<&'a str>,
    open: HashSet<&'a str>,
}

impl<'a> Pending<'a> {
    pub(super) fn call(&mut self, id: &'a str) -> Result<()> {
        ensure!(self.made.insert(id), "call ids must be unique, and {id} is not");
        self.open.insert(id);
        Ok(())
    }

    pub(super) fn answer(&mut self, id: &str) -> Result<()> {
        ensure!(self.open.remove(id), "the result for {id} answers no call in the turn before it");
        Ok(())
    }

    pub(super) fn all_answered(&self) -> Result<()> {
        if self.open.is_empty() {
            return Ok(());
        }
        let mut ids: Vec<_> = self.open.iter().copied().collect();
        ids.sort_unstable();
        bail!(
            "every call needs a result straight after it, and there is none for {}",
            ids.join(", ")
        )
    }
}
