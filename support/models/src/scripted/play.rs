//! Picks the script's next turn and fills it in from what the vendor was sent.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::script::{Call, Script, Turn};
use crate::FailureKind;
use crate::json::string;

/// What a model would go by in a request body.
#[derive(Default)]
pub(super) struct Seen<'a> {
    pub(super) system: String,
    /// What the user said last.
    pub(super) prompt: String,
    pub(super) tools: Vec<Declared<'a>>,
    /// How many turns the model has had.
    pub(super) turns: usize,
    pub(super) results: Vec<Returned>,
    /// What to sign thinking with, for a vendor that binds it to the request.
    pub(super) signature: String,
    /// The first message with calls and no thinking, for a vendor that objects to one.
    pub(super) thoughtless: Option<usize>,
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
    pub(super) fail: Option<FailureKind>,
    pub(super) input_tokens: u64,
    pub(super) cached_tokens: u64,
}

impl Answer {
    /// Adds `fields` to a reply's `usage`, if any of the request was cached.
    pub(super) fn with_cache(&self, mut usage: Value, fields: Value) -> Value {
        if let (1.., Some(usage), Value::Object(fields)) =
            (self.cached_tokens, usage.as_object_mut(), fields)
        {
            usage.extend(fields);
        }
        usage
    }

    pub(super) fn output_tokens(&self) -> u64 {
        let calls =
            self.calls.iter().map(|(_, call)| call.name.len() + call.arguments_text().len());
        tokens(self.thinking.map_or(0, str::len) + self.text.len() + calls.sum::<usize>())
    }
}

/// An estimate. A stand-in has no tokenizer.
pub(super) fn tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

impl Call {
    pub(super) fn arguments_text(&self) -> String {
        self.arguments.as_str().map_or_else(|| self.arguments.to_string(), String::from)
    }
}

/// `played` counts the turns that a script in order has used up.
pub(super) fn next_turn<'s>(
    script: &'s Script,
    seen: &Seen<'_>,
    played: &AtomicUsize,
) -> Result<&'s Turn> {
    let is_said = |text: &str| seen.system.contains(text) || seen.prompt.contains(text);
    if let Some(turn) = script.turns.iter().find(|turn| turn.when.as_deref().is_some_and(is_said)) {
        return Ok(turn);
    }
    let turns: Vec<_> = script.turns.iter().filter(|turn| turn.when.is_none()).collect();
    let index = if script.in_order { played.fetch_add(1, Ordering::Relaxed) } else { seen.turns };
    let turn = turns.get(index).or(turns.last().filter(|_| script.repeat));
    turn.copied().with_context(|| {
        format!(
            "the script has run out: this would be turn {}, and it has {}. \
             Add a turn, or set \"repeat\" to play the last one again.",
            index + 1,
            turns.len()
        )
    })
}

pub(super) fn answer(
    script: &Script,
    turn: &Turn,
    seen: &Seen<'_>,
    input_tokens: u64,
) -> Result<Answer> {
    let mut calls = Vec::new();
    for (call, number) in turn.calls.iter().zip(seen.results.len() + 1..) {
        if script.strict {
            check_declared(call, &seen.tools)?;
        }
        let mut call = call.clone();
        fill_strings(&mut call.arguments, seen)?;
        calls.push((number, call));
    }
    Ok(Answer {
        number: seen.turns + 1,
        thinking: script.thinking.then_some("The script says what comes next."),
        signature: seen.signature.clone(),
        text: fill(&turn.say, seen)?,
        calls,
        fail: turn.fail,
        input_tokens,
        cached_tokens: 0,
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

fn fill_strings(value: &mut Value, seen: &Seen<'_>) -> Result<()> {
    match value {
        Value::String(text) => *text = fill(text, seen)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill_strings(item, seen))?,
        Value::Object(fields) => {
            fields.values_mut().try_for_each(|each| fill_strings(each, seen))?
        }
        _ => {}
    }
    Ok(())
}

/// One pass, so that braces inside a result stay as they are. So do braces around anything else.
fn fill(template: &str, seen: &Seen<'_>) -> Result<String> {
    let (results, mut filled) = (&seen.results, String::new());
    for piece in template.split_inclusive("}}") {
        let (before, name) =
            piece.strip_suffix("}}").and_then(|p| p.rsplit_once("{{")).unwrap_or_default();
        let which = name.strip_suffix(".status").unwrap_or(name);
        let number = if which == "last" { Some(results.len()) } else { which.parse().ok() };
        let Some(number) = number else {
            match name {
                "system" => filled.extend([before, &seen.system]),
                "prompt" => filled.extend([before, &seen.prompt]),
                _ => filled.push_str(piece),
            }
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
