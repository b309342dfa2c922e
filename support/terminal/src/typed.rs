//! Reads a line typed under `--model you`: words, calls, or a slip that deserves advice.

use models::ToolSpec;
use serde_json::{Deserializer, Value, json};

use crate::text::json::inline;

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Nothing,
    Help,
    Words(String),
    Calls(Vec<(String, Value)>),
    Mistake(String),
}

pub(crate) fn parse(line: &str, tools: &[ToolSpec]) -> Typed {
    let line = line.trim();
    if let Some(words) = line.strip_prefix('>') {
        return Typed::Words(words.trim_start().to_owned());
    }
    // Models do make tools up, and do write broken JSON. A learner may want to see what follows.
    if let Some((name, rest)) = line.strip_prefix('!').map(split_name).filter(|s| !s.0.is_empty()) {
        let rest = if rest.is_empty() { "{}" } else { rest };
        let arguments = serde_json::from_str(rest).unwrap_or_else(|_| rest.into());
        return Typed::Calls(vec![(name.to_owned(), arguments)]);
    }
    match line {
        "" => Typed::Nothing,
        "?" => Typed::Help,
        _ if looks_like_a_call(line, tools) => calls(line, tools).map_or_else(
            |advice| {
                Typed::Mistake(format!(
                    "{advice}\nTo send it as a call anyway, start with !. To say it, start with >."
                ))
            },
            Typed::Calls,
        ),
        _ => Typed::Words(line.to_owned()),
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let (name, rest) = text.split_at(text.find(|c| !in_name(c)).unwrap_or(text.len()));
    (name, rest.trim_start())
}

/// "bash is a shell" is an answer. "read_file notes.txt" is meant as a call.
fn looks_like_a_call(line: &str, tools: &[ToolSpec]) -> bool {
    let (name, rest) = split_name(line);
    let known = tools.iter().any(|tool| tool.name == name);
    let short = rest.split_whitespace().count() <= 2;
    !name.is_empty() && (rest.starts_with('{') || (known && (short || rest.starts_with('('))))
}

fn calls(mut line: &str, tools: &[ToolSpec]) -> Result<Vec<(String, Value)>, String> {
    let mut calls = Vec::new();
    while !line.is_empty() {
        let (name, rest) = split_name(line);
        if name.is_empty() {
            return Err(format!("There is something left over after the call: {line}"));
        }
        let tool =
            tools.iter().find(|tool| tool.name == name).ok_or_else(|| unknown(name, tools))?;
        let advice = format!("Write it like this: {}", example(tool));

        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let arguments = match values.next() {
            None if required(tool).next().is_none() => json!({}),
            Some(Ok(arguments @ Value::Object(_))) => arguments,
            Some(Err(error)) if rest.starts_with('{') => {
                return Err(format!("The arguments are not valid JSON: {error}.\n{advice}"));
            }
            _ => return Err(format!("A call's arguments are a JSON object.\n{advice}")),
        };
        calls.push((name.to_owned(), arguments));
        line = rest[values.byte_offset()..].trim_start_matches([' ', '\t', '\n', ';', ',']);
    }
    Ok(calls)
}

fn unknown(name: &str, tools: &[ToolSpec]) -> String {
    let distance = |tool: &ToolSpec| {
        if tool.name.ends_with(name) { 1 } else { edits(&name.to_ascii_lowercase(), &tool.name) }
    };
    match tools.iter().min_by_key(|tool| distance(tool)).filter(|tool| distance(tool) <= 2) {
        Some(tool) => format!("There is no tool named {name}. Did you mean {}?", tool.name),
        None => format!("There is no tool named {name}. Type ? to see the tools."),
    }
}

/// How many letters must be added, dropped or changed to turn one name into the other.
fn edits(from: &str, to: &str) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (done, a) in from.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (at, b) in to.bytes().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[at].min(row[at + 1]) + 1);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[to.len()]
}

fn required(tool: &ToolSpec) -> impl Iterator<Item = &str> {
    tool.input_schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// A call of `tool` with a blank for each argument that it needs.
pub(crate) fn example(tool: &ToolSpec) -> String {
    let blank = |name: &str| match tool.input_schema["properties"][name]["type"].as_str() {
        Some("integer" | "number") => json!(1),
        Some("boolean") => json!(true),
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => json!("..."),
    };
    let arguments = required(tool).map(|name| (name, blank(name))).collect();
    format!("{} {}", tool.name, inline(&arguments))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(line: &str) -> Typed {
        let tool = |name: &str, required: &[&str]| ToolSpec {
            name: name.into(),
            description: String::new(),
            input_schema: json!({"type": "object", "required": required}),
        };
        parse(line, &[tool("read_file", &["path"]), tool("mcp__clock__now", &[])])
    }

    fn advice(line: &str) -> String {
        match typed(line) {
            Typed::Mistake(advice) => advice,
            other => panic!("{line} was read as {other:?}"),
        }
    }

    #[test]
    fn several_calls_may_share_a_line() {
        assert_eq!(
            typed(r#"read_file {"path": "a; }"}; mcp__clock__now"#),
            Typed::Calls(vec![
                ("read_file".into(), json!({"path": "a; }"})),
                ("mcp__clock__now".into(), json!({}))
            ])
        );
    }

    #[test]
    fn a_sentence_may_start_with_a_tools_name() {
        for words in ["read_file found no such file", "Done.", "42", "{\"a\": 1}", "日本語"] {
            assert_eq!(typed(words), Typed::Words(words.into()));
        }
        assert_eq!(typed("> read_file failed"), Typed::Words("read_file failed".into()));
    }

    #[test]
    fn a_slip_gets_advice_and_is_not_sent() {
        assert!(advice(r#"raed_file {"path": "a"}"#).contains("Did you mean read_file?"));
        assert!(advice("now {}").contains("Did you mean mcp__clock__now?"));
        assert!(advice("read_file {path: 'a'}").contains("not valid JSON"));
        assert!(advice(r#"read_file {"path": "a"}}"#).contains("left over"));
        for line in ["read_file", "read_file a.txt", r#"read_file({"path": "a b c"})"#] {
            assert!(advice(line).contains(r#"read_file {"path": "..."}"#), "{line}");
        }
    }

    #[test]
    fn a_mistake_can_be_sent_on_purpose() {
        assert_eq!(typed("!fly {oops"), Typed::Calls(vec![("fly".into(), json!("{oops"))]));
    }
}
