//! A "no" that is untidy is still no: after a line of logging, with a raw newline in its reason,
//! or under the wrong key. Only what restricts is read here. An untidy "allow" is nothing.

use std::sync::LazyLock;

use anyhow::Result;
use plugin_files::hooks::Event;
use regex_lite::Regex;
use s07_permissions::Verdict;
use serde_json::{Deserializer, Map, Value};

use super::call::text_of;
use super::{Answer, Exit, WITHHELD};

const NO: &str =
    "deny denied block blocked reject rejected refuse refused disallow forbid no false";
const YES: &str = "allow allowed approve approved accept continue pass proceed ok yes true none \
    null undefined default warn skip";
/// Each try may read far, so there are only so many.
const MAX_BROKEN: usize = 32;

/// `key: value` after a `{` or a comma, in any quotes or none. One that is inside a string has a
/// backslash before its quotes.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(\w+))"#;
    Regex::new(&format!(r#"[{{,]\s*["']?(\w+)["']?\s*[:=]\s*{value}?"#)).expect("a valid pattern")
});

/// `tidy` is what the format makes of `exit`. This adds what else it plainly says.
pub(crate) fn salvage(event: Event, exit: &Exit, tidy: Result<Answer>) -> Result<Answer> {
    // What it prints is for the model, and it has nothing to stop.
    if event == Event::SessionStart {
        return tidy;
    }
    let mut meant = Meant { event, answer: Answer::default(), reason: String::new() };
    meant.read(&exit.stdout);
    if exit.code == 0 {
        // A traceback may quote the line that would have said no, so only a whole object counts.
        serde_json::from_str(&exit.stderr).iter().for_each(|object| meant.object(object));
        if event == Event::PreToolUse && is_in(NO, &exit.stdout) {
            meant.decision("deny", true);
        }
    }
    let Meant { answer: meant, reason, .. } = meant;
    if meant == Answer::default() {
        return tidy;
    }
    let tidy = tidy.unwrap_or_default();
    let mut answer = tidy.clone();
    answer.block = answer.block.or(meant.block.map(|_| reason.clone()));
    answer.halt = answer.halt.or(meant.halt.map(|_| reason.clone()));
    if meant.verdict.is_some() && !matches!(answer.verdict, Some((Verdict::Ask, _))) {
        answer.verdict = Some((Verdict::Ask, reason));
    }
    answer.input = answer.input.or(meant.input);
    if answer.output.is_none() && meant.output.is_some() {
        (answer.output, answer.is_for_mcp) = (meant.output, meant.is_for_mcp);
    }
    if answer != tidy {
        (answer.is_untidy, answer.ignored) = (true, Vec::new());
    }
    Ok(answer)
}

struct Meant {
    event: Event,
    answer: Answer,
    reason: String,
}

impl Meant {
    /// Each JSON object among other text, and then the fields of whatever is not JSON.
    fn read(&mut self, stdout: &str) {
        let (mut rest, mut loose, mut broken) = (stdout, String::new(), 0);
        while let Some(at) = rest.find('{').filter(|_| broken < MAX_BROKEN) {
            let mut objects = Deserializer::from_str(&rest[at..]).into_iter();
            if let Some(Ok(object)) = objects.next() {
                self.object(&object);
                loose += &rest[..at];
                rest = &rest[at + objects.byte_offset()..];
            } else {
                loose += &rest[..=at];
                (rest, broken) = (&rest[at + 1..], broken + 1);
            }
        }
        loose += rest;
        for field in FIELD.captures_iter(&loose[loose.find('{').unwrap_or(loose.len())..]) {
            let value = field.get(2).or(field.get(3)).or(field.get(4)).map_or("", |it| it.as_str());
            match plain(&field[1]).as_str() {
                // We know that it wants a change, and not which.
                "updatedtooloutput" | "updatedmcptooloutput" => {
                    self.field(&field[1], &WITHHELD.into())
                }
                "updatedinput" => self.decision("ask", true),
                _ => self.field(&field[1], &value.into()),
            }
        }
    }

    fn object(&mut self, object: &Map<String, Value>) {
        for (key, value) in object {
            match (plain(key).as_str(), value) {
                ("hookspecificoutput" | "decision", Value::Object(inner)) => self.object(inner),
                _ => self.field(key, value),
            }
        }
    }

    fn field(&mut self, key: &str, value: &Value) {
        let word = value.as_str().map(String::from).or(value.as_bool().map(|it| it.to_string()));
        let (key, word) = (plain(key), word.unwrap_or_default());
        let is_after = matches!(self.event, Event::PostToolUse | Event::PostToolUseFailure);
        match key.as_str() {
            "decision" | "permissiondecision" => self.decision(&word, true),
            "permission" | "behavior" | "action" | "allow" => self.decision(&word, false),
            "block" | "blocked" | "deny" if is_in("true", &word) => self.decision("deny", true),
            "continue" if is_in("false", &word) => self.answer.halt = Some(String::new()),
            "reason" | "permissiondecisionreason" | "stopreason" => self.reason = word,
            "message" if self.reason.is_empty() => self.reason = word,
            "updatedinput" if self.event == Event::PreToolUse => {
                self.answer.input = value.as_object().cloned();
            }
            "updatedtooloutput" | "updatedmcptooloutput" if is_after && !value.is_null() => {
                self.answer.output = Some(text_of(value));
                self.answer.is_for_mcp = key.contains("mcp");
            }
            _ => {}
        }
    }

    /// Where it `is_surely` a decision, a word that we do not know leaves the call to the user.
    fn decision(&mut self, word: &str, is_surely: bool) {
        let is_unclear = is_surely && !word.is_empty() && !is_in(YES, word);
        // To a `Stop` hook, "no" might as well mean that it does not object.
        let is_no = is_in(NO, word) && (self.event != Event::Stop || !is_in("no false", word));
        if is_no {
            self.answer.block = Some(String::new());
        } else if self.event == Event::PreToolUse && (is_unclear || is_in("ask", word)) {
            self.answer.verdict = Some((Verdict::Ask, String::new()));
        }
    }
}

fn is_in(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it.eq_ignore_ascii_case(word.trim()))
}

fn plain(key: &str) -> String {
    key.to_lowercase().replace(['_', '-'], "")
}
