//! Making what we can of a line. Skipping a reply that cannot be read would leave its call
//! waiting for the timeout, so such a reply becomes an error with the same id.

use std::borrow::Cow;

use rmcp::model::RequestId;
use serde_json::{Deserializer, Value, json, value::RawValue};

use crate::json::{count_values, has_float, mend_halves, quote_inexact};
use crate::lines::{ENDS, LINE_LIMIT, Line};
use crate::mends::{MendKind, Notes, excerpt};

/// The most JSON values in one message. Parsed, each takes far more room than it did as text.
const VALUE_LIMIT: usize = 100_000;

/// An error reply that stands in for a reply which could not be read.
pub(crate) fn error_reply(id: &Value, why: &str, notes: &mut Notes) -> Value {
    notes.push((MendKind::Unreadable, format!("sent a reply that cannot be read: {why}")));
    let message = format!("its reply cannot be read: {why}");
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32700, "message": message}})
}

/// The messages in a line. If it has none, and is not blank, also the start of what it does have.
pub(crate) fn read(
    line: &Line,
    request: Option<&RequestId>,
    notes: &mut Notes,
) -> (Vec<Value>, Option<String>) {
    if line.too_long {
        let limit = format!("over the limit of {} MiB for one message", LINE_LIMIT >> 20);
        let ends = String::from_utf8_lossy(&line.bytes);
        let request = request.filter(|_| !disk::head(&ends, ENDS).contains("\"method\""));
        return match request.map(|id| json!(id)).or_else(|| reply_id(&ends)) {
            Some(id) => (vec![error_reply(&id, &format!("it is {limit}"), notes)], None),
            None => (Vec::new(), Some(format!("something {limit}"))),
        };
    }
    if let Some(message) = clean(&line.bytes) {
        return (vec![message], None);
    }

    let text = String::from_utf8_lossy(&line.bytes);
    let (messages, around) = search(&text, notes);
    let around = excerpt(&around);
    if messages.is_empty() {
        return (messages, Some(around).filter(|noise| !noise.is_empty()));
    }
    if let Cow::Owned(_) = text {
        let what = "sent bytes that are not UTF-8; each is read as \u{fffd}";
        notes.push((MendKind::BrokenCharacter, what.into()));
    }
    if !around.is_empty() {
        notes.push((
            MendKind::Glued,
            format!("glued this to a message, and it is cut off: {around:?}"),
        ));
    } else if messages.len() > 1 {
        notes.push((MendKind::Glued, "glued messages together; they are read one by one".into()));
    }
    (messages, None)
}

/// What nearly every line is: one message, parsed once.
fn clean(bytes: &[u8]) -> Option<Value> {
    let json = str::from_utf8(bytes).ok()?;
    let fits = json.len() <= VALUE_LIMIT || count_values(json) <= VALUE_LIMIT;
    let message: Value = fits.then(|| serde_json::from_str(json))?.ok()?;
    let is_exact = !has_float(&message) || models::inexact_numbers(json).next().is_none();
    (is_exact && is_message(&message)).then_some(message)
}

/// A log line may be JSON too, and may have an `id`. But it has more than a reply has.
fn is_message(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    let is_bare = || value.as_object().is_some_and(|fields| fields.len() == 2);
    has("jsonrpc") || (is_bare() && has("id") && (has("result") || has("error")))
}

/// Goes from one JSON object to the next. Gives the messages, and all the text around them.
fn search(mut rest: &str, notes: &mut Notes) -> (Vec<Value>, String) {
    let (mut messages, mut around, mut values) = (Vec::new(), String::new(), 0);
    while let Some(start) = next_object(rest) {
        around += &rest[..start];
        rest = &rest[start..];
        // This finds where the object ends, without building it.
        let Some(object) = Deserializer::from_str(rest).into_iter::<&RawValue>().next() else {
            break;
        };
        let json = object.as_ref().map_or(rest, |object| object.get());
        values += count_values(json);
        let parsed = match object {
            Err(error) => Err(error.to_string()),
            Ok(_) if values > VALUE_LIMIT => {
                Err(format!("it is over the limit of {VALUE_LIMIT} JSON values in one message"))
            }
            Ok(_) => parse(json, notes).map_err(|error| match error.to_string() {
                deep if deep.starts_with("recursion") => {
                    "it is over the limit of 128 levels of nesting".into()
                }
                other => other,
            }),
        };
        match parsed {
            Ok(message) if is_message(&message) => messages.push(message),
            Ok(_) => around += json,
            // What looks like a message inside a broken one is only data, so the search ends.
            Err(why) => {
                let Some(id) = reply_id(json) else { break };
                messages.push(error_reply(&id, &why, notes));
                return (messages, around);
            }
        }
        rest = &rest[json.len()..];
    }
    (messages, around + rest)
}

fn next_object(text: &str) -> Option<usize> {
    let mut braces = text.match_indices('{').map(|(at, _)| at);
    braces.find(|at| text[at + 1..].trim_start().starts_with('"'))
}

fn parse(sent: &str, notes: &mut Notes) -> serde_json::Result<Value> {
    let json = mend_halves(sent);
    if json != sent {
        let what = "sent half of a character, such as an emoji; it is read as \u{fffd}";
        notes.push((MendKind::BrokenCharacter, what.into()));
    }
    let Some(number) = models::inexact_numbers(&json).next() else {
        return serde_json::from_str(&json);
    };
    let what = format!("sent {}, which does not fit in 64 bits", excerpt(&json[number]));
    let quoted: Value = serde_json::from_str(&quote_inexact(&json))?;
    // In a schema or a progress notice, text in place of a number would break the whole.
    let is_data = quoted.get("method").is_none() && quoted["result"].get("tools").is_none();
    if !is_data && let Ok(rounded) = serde_json::from_str(&json) {
        notes.push((MendKind::RoundedNumber, what + "; in a schema or a notice, it is rounded"));
        return Ok(rounded);
    }
    notes.push((MendKind::QuotedNumber, what + "; such numbers are passed on whole, as text"));
    Ok(quoted)
}

/// The id of a reply. It stands before the result, or else at the very end.
fn reply_id(json: &str) -> Option<Value> {
    let number = |after_key: &str| {
        let digits = after_key.trim_start_matches([':', ' ', '"']);
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let (head, tail) = (disk::head(json, ENDS), disk::tail(json, ENDS));
    let body = ["\"result\"", "\"error\""].iter().filter_map(|key| head.find(key)).min()?;
    if !head.contains("\"jsonrpc\"") && !tail.contains("\"jsonrpc\"") {
        return None;
    }
    let (_, after_key) = head[..body].split_once("\"id\"").or(tail.rsplit_once("\"id\""))?;
    number(after_key).map(Value::from)
}
