//! Reading JSON in which any field may be missing, as it may from a server we do not control.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::numbers::{inexact_numbers, parse_exact};

/// Arguments are later put inside other JSON, which parsers stop reading at 128 levels.
pub(crate) const MAX_ARGUMENT_DEPTH: usize = 100;
/// What the formats call a call's arguments.
const ARGUMENT_FIELDS: [&str; 3] = ["arguments", "input", "args"];

/// The string, or an empty one.
pub(crate) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The string, or else the JSON of whatever is there.
pub(crate) fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(_) | Value::Null => string(value).into(),
        other => other.to_string().into(),
    }
}

/// The sum of those of these fields that are counts.
pub(crate) fn count(value: &Value, fields: &[&str]) -> u64 {
    fields.iter().filter_map(|field| value[field].as_u64()).fold(0, u64::saturating_add)
}

/// The array's items, or none.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Adds a streamed fragment to the string that is being put together.
pub(crate) fn append(whole: &mut Value, fragment: &str) {
    match whole {
        Value::String(text) => text.push_str(fragment),
        _ => *whole = fragment.into(),
    }
}

/// The array that is being put together, started if need be.
pub(crate) fn growing(value: &mut Value) -> &mut Vec<Value> {
    if !value.is_array() {
        *value = Value::Array(Vec::new());
    }
    value.as_array_mut().expect("it was just made an array")
}

/// A copy that is certain to be an object. Assigning a field of anything else would panic.
pub(crate) fn object(value: &Value) -> Value {
    Value::Object(value.as_object().cloned().unwrap_or_default())
}

/// A call's arguments, whether they came as JSON, as JSON text, or not at all. Text that does not
/// parse exactly stays text, so that the model can be told what it got wrong.
pub(crate) fn arguments(value: &Value) -> Value {
    match value {
        Value::String(text) if text.trim().is_empty() => Map::new().into(),
        Value::String(text) => match parse_exact(text) {
            Ok(Value::Null) => Map::new().into(),
            Ok(parsed) if !deeper_than(&parsed, MAX_ARGUMENT_DEPTH) => parsed,
            _ => value.clone(),
        },
        Value::Null => Map::new().into(),
        _ => value.clone(),
    }
}

/// Parses a reply or an event. Arguments that hold a number that would change are kept as text.
pub(crate) fn parse_event(json: &str) -> serde_json::Result<Value> {
    let mut event = serde_json::from_str(json)?;
    keep_as_text("", &mut event, json)?;
    Ok(event)
}

fn keep_as_text(name: &str, value: &mut Value, json: &str) -> serde_json::Result<()> {
    match value {
        _ if inexact_numbers(json).next().is_none() => {}
        _ if ARGUMENT_FIELDS.contains(&name) => *value = json.into(),
        Value::Object(fields) => {
            let texts: HashMap<String, &RawValue> = serde_json::from_str(json)?;
            for (name, field) in fields {
                keep_as_text(name, field, texts.get(name).map_or("", |text| text.get()))?;
            }
        }
        Value::Array(items) => {
            let texts: Vec<&RawValue> = serde_json::from_str(json)?;
            for (item, text) in items.iter_mut().zip(texts) {
                keep_as_text("", item, text.get())?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Whether arrays and objects nest more than `levels` deep.
pub(crate) fn deeper_than(value: &Value, levels: usize) -> bool {
    let below = |inner| deeper_than(inner, levels - 1);
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(below),
        Value::Object(fields) => levels == 0 || fields.values().any(below),
        _ => false,
    }
}
