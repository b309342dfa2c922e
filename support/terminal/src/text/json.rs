//! JSON laid out for reading: whatever fits on one line stays on one line.

use serde_json::Value;

use super::secrets::mask;

/// In a column narrower than this, indents of two would leave no room for the values.
pub(crate) const NARROW: usize = 30;

/// Indented JSON for people: short objects and arrays keep to one line, and secrets are masked.
pub fn pretty_json(value: &Value) -> String {
    fit(value, 76)
}

pub(crate) fn fit(value: &Value, width: usize) -> String {
    let mut text = String::new();
    lay_out(&masked(value), 0, 0, width, &mut text);
    text
}

/// One line, with a space after each colon and comma.
pub(crate) fn inline(value: &Value) -> String {
    let mut text = String::new();
    write_inline(value, usize::MAX, &mut text);
    text
}

/// Masked before it is measured, or the length of a scratch path would change the layout.
fn masked(value: &Value) -> Value {
    match value {
        Value::String(text) => mask(text).into(),
        Value::Array(items) => items.iter().map(masked).collect(),
        Value::Object(fields) => fields.iter().map(|(k, v)| (k.clone(), masked(v))).collect(),
        other => other.clone(),
    }
}

/// The brackets of a container, and its members with what is written before each.
type Members<'a> = (char, char, Box<dyn Iterator<Item = (String, &'a Value)> + 'a>);

fn members(value: &Value) -> Option<Members<'_>> {
    match value {
        Value::Array(items) if !items.is_empty() => {
            Some(('[', ']', Box::new(items.iter().map(|item| (String::new(), item)))))
        }
        Value::Object(fields) if !fields.is_empty() => {
            let label = |key: &str| format!("{}: ", Value::from(key));
            Some(('{', '}', Box::new(fields.iter().map(move |(key, item)| (label(key), item)))))
        }
        _ => None,
    }
}

/// Gives up soon after `limit` bytes, so that trying a large value on one line is cheap.
fn write_inline(value: &Value, limit: usize, text: &mut String) {
    let Some((open, close, members)) = members(value) else {
        return text.push_str(&value.to_string());
    };
    text.push(open);
    for (index, (label, member)) in members.enumerate() {
        if text.len() > limit {
            return;
        }
        text.push_str(if index == 0 { "" } else { ", " });
        text.push_str(&label);
        write_inline(member, limit, text);
    }
    text.push(close);
}

fn lay_out(value: &Value, indent: usize, column: usize, width: usize, text: &mut String) {
    let Some((open, close, members)) = members(value) else {
        return text.push_str(&value.to_string());
    };
    let (room, mut line) = (width.saturating_sub(column + ",".len()), String::new());
    write_inline(value, room, &mut line);
    if line.len() <= room {
        return text.push_str(&line);
    }
    let deeper = indent + if width < NARROW { 1 } else { 2 };
    text.push(open);
    for (index, (label, member)) in members.enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&" ".repeat(deeper));
        text.push_str(&label);
        lay_out(member, deeper, deeper + label.len(), width, text);
    }
    text.push('\n');
    text.push_str(&" ".repeat(indent));
    text.push(close);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn short_objects_stay_on_one_line() {
        let value = json!({"tools": [], "messages": [{"role": "user"}, {"role": "assistant"}]});
        let expected = r#"{
  "tools": [],
  "messages": [
    {"role": "user"},
    {"role": "assistant"}
  ]
}"#;
        assert_eq!(fit(&value, 30), expected);
        for width in 0..90 {
            assert_eq!(serde_json::from_str::<Value>(&fit(&value, width)).unwrap(), value);
        }
    }
}
