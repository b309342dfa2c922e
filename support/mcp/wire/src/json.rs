//! Valid JSON that `serde_json` would refuse, change, or build at too great a cost.

use serde_json::Value;

/// JavaScript can cut a string in the middle of an emoji, and writes the half as `\ud83d`.
pub(crate) fn mend_halves(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, whole) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, true),
            (Some(0xD800..=0xDFFF), _) => (6, false),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, true),
        };
        mended += if whole { &rest[..length] } else { "\u{fffd}" };
        rest = &rest[length..];
    }
    mended + rest
}

/// Puts quotes round each number that parsing would change, so that it keeps its digits.
pub(crate) fn quote_inexact(json: &str) -> String {
    let (mut quoted, mut done) = (String::with_capacity(json.len()), 0);
    for number in models::inexact_numbers(json) {
        quoted.extend([&json[done..number.start], "\"", &json[number.clone()], "\""]);
        done = number.end;
    }
    quoted + &json[done..]
}

/// A number that parsing has changed is a float by then, and most messages have none.
pub(crate) fn has_float(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_float),
        Value::Object(fields) => fields.values().any(has_float),
        other => other.is_f64(),
    }
}

/// About how many values `json` holds, found without building them.
pub(crate) fn count_values(json: &str) -> usize {
    let (mut count, mut in_string, mut escaped) = (0, false, false);
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}
