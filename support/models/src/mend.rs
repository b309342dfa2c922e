//! Calls that are wrong, but have only one plain meaning. They are mended here, below every tool
//! and before the gate, and each mend is reported. What could mean two things is left as it is,
//! for the tool to refuse.

use std::collections::HashSet;

use serde_json::{Deserializer, Value, json};

use crate::adapters::{Adapter, Decoded};
use crate::json::{MAX_ARGUMENT_DEPTH, deeper_than, list};
use crate::{ToolCall, ToolSpec, inexact_numbers, parse_exact};

/// How many times over the arguments may have been put in a string.
const MAX_ENCODINGS: usize = 3;
/// With a schema's 64 levels above it, a value this deep is within the limit for arguments.
const MAX_DECODED_DEPTH: usize = 32;
/// Every integer up to this is a float of its own.
const MAX_WHOLE_FLOAT: f64 = 9_007_199_254_740_991.0;

/// Mends a reply's calls, and says what it did.
pub(crate) fn calls(adapter: &Adapter, reply: &mut Decoded, tools: &[ToolSpec]) -> Vec<String> {
    let (mut notes, mut seen) = (Vec::new(), HashSet::new());
    let mut is_new = Vec::new();
    reply.calls.retain_mut(|call| {
        let mends = mend_arguments(call, tools);
        let keep = call.id.is_empty() || seen.insert(identity(call));
        if keep {
            notes.extend(mends);
        } else {
            notes.push(format!("the call {} of {} came twice, and runs once", call.id, call.name));
        }
        is_new.push(keep);
        keep
    });
    // The turn goes back to the vendor, which wants one result for each call in it.
    if let Some(Value::Array(items)) = reply.turn.pointer_mut(adapter.calls_at) {
        let mut is_new = is_new.into_iter();
        items.retain(|item| !(adapter.is_call)(item) || is_new.next().unwrap_or(true));
    }
    notes
}

/// Two calls are one if their ids, names and arguments are all the same.
fn identity(call: &ToolCall) -> (String, String, String) {
    let mut arguments = call.arguments.clone();
    arguments.sort_all_objects();
    (call.id.clone(), call.name.clone(), arguments.to_string())
}

fn mend_arguments(call: &mut ToolCall, tools: &[ToolSpec]) -> Vec<String> {
    let (name, mut notes) = (&call.name, Vec::new());
    if let Some(object) = call.arguments.as_str().and_then(|text| only_object(text, MAX_ENCODINGS))
    {
        call.arguments = object;
        notes.push(format!("the arguments of {name} were read as the one object that they held"));
    }
    let mut paths = Vec::new();
    if let Some(tool) = tools.iter().find(|tool| tool.name == *name && call.arguments.is_object()) {
        fit(&mut call.arguments, &tool.input_schema, "", &mut paths);
    }
    if !paths.is_empty() {
        let paths = paths.join(", ");
        notes
            .push(format!("these arguments of {name} were given the types in its schema: {paths}"));
    }
    notes
}

/// The object in `text`, if all else there is packing: a code fence, more quotes, `{}`, or the
/// same object again.
fn only_object(text: &str, encodings: usize) -> Option<Value> {
    if inexact_numbers(text).next().is_some() {
        return None;
    }
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let text = fenced.map_or(text, |inside| inside.trim_start_matches("json"));
    let mut only = json!({});
    for value in Deserializer::from_str(text).into_iter() {
        let object = match value.ok()? {
            Value::String(inner) => only_object(&inner, encodings.checked_sub(1)?)?,
            object @ Value::Object(_) => object,
            _ => return None,
        };
        if only == json!({}) {
            only = object;
        } else if object != json!({}) && object != only {
            return None;
        }
    }
    (!deeper_than(&only, MAX_ARGUMENT_DEPTH)).then_some(only)
}

/// Gives `value`, and all inside it, the type that its schema asks for, if it spells one.
fn fit(value: &mut Value, schema: &Value, path: &str, mended: &mut Vec<String>) {
    if forms_for(value, schema).is_empty()
        && let Some(other) = respelled(value).filter(|other| !forms_for(other, schema).is_empty())
    {
        *value = other;
        mended.push(path.trim_start_matches('.').into());
    }
    let [form] = forms_for(value, schema)[..] else { return };
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let schema = form["properties"].get(name).or(form.get("additionalProperties"));
                if let Some(schema) = schema {
                    fit(field, schema, &format!("{path}.{name}"), mended);
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(schema) = form["prefixItems"].get(index).or(form.get("items")) {
                    fit(item, schema, &format!("{path}[{index}]"), mended);
                }
            }
        }
        _ => {}
    }
}

/// The schema, or those branches of its union, that allow a value of this type.
fn forms_for<'s>(value: &Value, schema: &'s Value) -> Vec<&'s Value> {
    let allows = |kind: &Value| match (kind.as_str().unwrap_or_default(), value) {
        ("integer", Value::Number(number)) => !number.is_f64(),
        ("number", Value::Number(_)) | ("string", Value::String(_)) => true,
        ("object", Value::Object(_)) | ("array", Value::Array(_)) => true,
        ("boolean", Value::Bool(_)) | ("null", Value::Null) => true,
        _ => false,
    };
    match (schema.get("type"), schema.get("anyOf").or(schema.get("oneOf"))) {
        (Some(kind), _) if allows(kind) || list(kind).iter().any(allows) => vec![schema],
        (Some(_), _) => Vec::new(),
        (None, Some(union)) => list(union).iter().flat_map(|form| forms_for(value, form)).collect(),
        (None, None) => vec![schema],
    }
}

/// The same value in another type: `"2"` and `2.0` are 2, and `"[1]"` is a list.
fn respelled(value: &Value) -> Option<Value> {
    match value {
        Value::String(text) if text.eq_ignore_ascii_case("true") => Some(true.into()),
        Value::String(text) if text.eq_ignore_ascii_case("false") => Some(false.into()),
        Value::String(text) => match parse_exact(text).ok()? {
            number if number.is_f64() => respelled(&number).or(Some(number)),
            other => (!deeper_than(&other, MAX_DECODED_DEPTH)).then_some(other),
        },
        Value::Number(number) => {
            let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() <= MAX_WHOLE_FLOAT;
            number.as_f64().filter(is_whole).map(|whole| (whole as i64).into())
        }
        _ => None,
    }
}
