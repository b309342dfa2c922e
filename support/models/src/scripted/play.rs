//! Picks the script's next turn and fills it in from what the vendor was sent.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::Script;
use super::script::Call;
use crate::json::string;

/// What a model would go by in a request body.
#[derive(Default)]
pub(super) struct Seen<'a> {
    pub(super) tools: Vec<Declared<'a>>,
    /// How many turns the model has had.
    pub(super) turns: usize,
    pub(super) results: Vec<Returned>,
    /// What to sign thinking with, for a vendor that binds it to the request.
    pub(super) signature: String,
}

pub(super) struct Declared<'a> {
    pub(super) name: &'a str,
    pub(super) description: &'a Value,
    pub(super) schema: &'a Value,
}

pub(super) struct Returned {
    pub(super) text: String,
    pub(super) is_error: bool,
}

impl Returned {
    /// For a format with no error flag, where a model has only the words to go by.
    pub(super) fn from_words(text: &str) -> Self {
        let error = text.strip_prefix("Tool error: ");
        Self { text: error.unwrap_or(text).into(), is_error: error.is_some() }
    }
}

/// One turn, ready to be put in a vendor's format.
pub(super) struct Answer {
    /// Which turn this is, from 1.
    pub(super) number: usize,
    pub(super) thinking: Option<&'static str>,
    pub(super) signature: String,
    pub(super) text: String,
    /// Each with its number in the whole conversation, to make an id from.
    pub(super) calls: Vec<(usize, Call)>,
}

impl Call {
    pub(super) fn arguments_text(&self) -> String {
        self.arguments.as_str().map_or_else(|| self.arguments.to_string(), String::from)
    }
}

pub(super) fn next_turn(script: &Script, seen: &Seen<'_>) -> Result<Answer> {
    let number = seen.turns + 1;
    let Some(turn) = script.turns.get(seen.turns).or(script.turns.last().filter(|_| script.repeat))
    else {
        bail!(
            "the script has run out: this would be turn {number}, and it has {}. \
             Add a turn, or set \"repeat\" to play the last one again.",
            script.turns.len()
        );
    };
    let mut calls = Vec::new();
    for (call, number) in turn.calls.iter().zip(seen.results.len() + 1..) {
        if script.strict {
            check_declared(call, &seen.tools)?;
        }
        let mut call = call.clone();
        fill_strings(&mut call.arguments, &seen.results)?;
        calls.push((number, call));
    }
    Ok(Answer {
        number,
        thinking: script.thinking.then_some("The script says what comes next."),
        signature: seen.signature.clone(),
        text: fill(&turn.say, &seen.results)?,
        calls,
    })
}

fn check_declared(call: &Call, tools: &[Declared<'_>]) -> Result<()> {
    let name = &call.name;
    let tool = tools.iter().find(|tool| tool.name == name);
    let tool = tool.with_context(|| format!("the request declares no tool named {name}"))?;
    ensure!(
        !string(tool.description).trim().is_empty(),
        "the request declares {name} without a description"
    );
    ensure!(tool.schema.is_object(), "the request declares {name} without a schema");
    for argument in call.arguments.as_object().into_iter().flat_map(|all| all.keys()) {
        let is_named = tool.schema["properties"].get(argument).is_some();
        ensure!(is_named, "the request's schema for {name} has no argument named {argument}");
    }
    Ok(())
}

fn fill_strings(value: &mut Value, results: &[Returned]) -> Result<()> {
    match value {
        Value::String(text) => *text = fill(text, results)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill_strings(item, results))?,
        Value::Object(fields) => {
            fields.values_mut().try_for_each(|each| fill_strings(each, results))?
        }
        _ => {}
    }
    Ok(())
}

/// One pass, so that braces inside a result stay as they are. So do braces around anything else.
fn fill(template: &str, results: &[Returned]) -> Result<String> {
    let mut filled = String::new();
    for piece in template.split_inclusive("}}") {
        let (before, name) =
            piece.strip_suffix("}}").and_then(|p| p.rsplit_once("{{")).unwrap_or_default();
        let which = name.strip_suffix(".status").unwrap_or(name);
        let number = if which == "last" { Some(results.len()) } else { which.parse().ok() };
        let Some(number) = number else {
            filled.push_str(piece);
            continue;
        };
        let Some(result) = number.checked_sub(1).and_then(|index| results.get(index)) else {
            bail!(
                "the script uses {{{{{name}}}}}, \
                 but the number of tool results in the request is {}",
                results.len()
            );
        };
        let status = if result.is_error { "error" } else { "ok" };
        filled.extend([before, if which == name { &result.text } else { status }]);
    }
    Ok(filled)
}
