//! What each keyword of JSON Schema holds. Vendors check schemas against draft 2020-12, and
//! servers write older drafts, OpenAPI, or something like them.
//!
//! Only the keywords named here are sent. Any other is one that some vendor may refuse.

use std::collections::HashSet;

use serde_json::Value;

use crate::json::{list, string};

/// The formats that OpenAI lists. It may refuse any other.
const FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
/// A longer pattern is written for a machine, and tells a model little.
const MAX_HINT_BYTES: usize = 80;

pub(super) enum Kind {
    /// One schema.
    Schema,
    /// A list of schemas.
    List,
    /// Schemas by name. The names are data: a property may well be called `$ref` or `type`.
    Named,
    /// Data, not to be searched for schemas, or a keyword that is left out.
    Plain,
}

pub(super) fn kind(keyword: &str) -> Kind {
    match keyword {
        "items" | "additionalProperties" => Kind::Schema,
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => Kind::List,
        "properties" => Kind::Named,
        _ => Kind::Plain,
    }
}

/// A plain keyword's value as draft 2020-12 would have it, or `None` to leave the keyword out.
pub(super) fn mend(keyword: &str, value: &Value) -> Option<Value> {
    let is_sound = match keyword {
        "type" => return mend_type(value),
        "required" => {
            let names = value.as_array()?.iter().filter(|name| name.is_string());
            return Some(distinct(names).into());
        }
        "title" | "description" => value.is_string(),
        "format" => FORMATS.contains(&string(value)),
        "const" | "default" => true,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "multipleOf" => value.as_f64().is_some_and(|step| step > 0.0),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            value.is_u64()
        }
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => value.is_boolean(),
        "enum" | "examples" => !list(value).is_empty(),
        _ => false,
    };
    is_sound.then(|| value.clone())
}

/// What a keyword that is left out can still tell the model, in words.
///
/// Each vendor compiles a `pattern` with an engine of its own, and refuses what that one lacks.
pub(super) fn hint(keyword: &str, value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| (1..=MAX_HINT_BYTES).contains(&text.len()))?;
    let is_plain = !text.replace("(?:", "").contains("(?") && !text.to_lowercase().contains(r"\p{");
    match keyword {
        "pattern" if is_plain => Some(format!("Must match {text}")),
        // Formats such as `int32` say no more than the type does.
        "format" if text.starts_with("uri") || text == "regex" => Some(format!("Format: {text}")),
        _ => None,
    }
}

fn mend_type(value: &Value) -> Option<Value> {
    let known = |name: &Value| {
        let name = string(name).to_lowercase();
        let types = ["object", "array", "string", "number", "integer", "boolean", "null"];
        types.contains(&name.as_str()).then(|| Value::from(name))
    };
    match value {
        Value::Array(names) if !names.is_empty() => {
            let names = names.iter().map(known).collect::<Option<Vec<_>>>()?;
            Some(distinct(&names).into())
        }
        name => known(name),
    }
}

pub(super) fn distinct<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    values.into_iter().filter(|value| seen.insert(value.to_string())).cloned().collect()
}
