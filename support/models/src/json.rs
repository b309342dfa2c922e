//! Reading JSON in which any field may be missing, as it may from a server we do not control.

use serde_json::{Map, Value};

/// Arguments are later put inside other JSON, which parsers stop reading at 128 levels.
const MAX_ARGUMENT_DEPTH: usize = 100;

/// The string, or an empty one.
pub(crate) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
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
/// parse stays text, so that the model can be told what it got wrong.
pub(crate) fn arguments(value: &Value) -> Value {
    match value {
        Value::String(text) if text.trim().is_empty() => Map::new().into(),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(Value::Null) => Map::new().into(),
            Ok(parsed) if !deeper_than(&parsed, MAX_ARGUMENT_DEPTH) => parsed,
            _ => value.clone(),
        },
        Value::Null => Map::new().into(),
        _ => value.clone(),
    }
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
