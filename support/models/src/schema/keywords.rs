//! What each keyword of JSON Schema holds. Vendors check schemas against draft 2020-12, and
//! servers write older drafts, OpenAPI, or something like them.

use std::collections::HashSet;

use serde_json::Value;

use crate::json::{list, string};

pub(super) enum Kind {
    /// One schema.
    Schema,
    /// A list of schemas.
    List,
    /// Schemas by name. The names are data: a property may well be called `$ref` or `type`.
    Named,
    /// Data, not to be searched for schemas.
    Plain,
    /// Of no use once references are inlined.
    Dropped,
}

pub(super) fn kind(keyword: &str) -> Kind {
    match keyword {
        "items"
        | "additionalProperties"
        | "propertyNames"
        | "contains"
        | "not"
        | "if"
        | "then"
        | "else"
        | "unevaluatedItems"
        | "unevaluatedProperties"
        | "contentSchema" => Kind::Schema,
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => Kind::List,
        "properties" | "patternProperties" | "dependentSchemas" => Kind::Named,
        "definitions" | "dependencies" | "additionalItems" | "discriminator" | "id" => {
            Kind::Dropped
        }
        _ if keyword.starts_with('$') => Kind::Dropped,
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
        "title" | "description" | "format" | "contentEncoding" | "contentMediaType" => {
            value.is_string()
        }
        // OpenAI compiles each pattern, and does not know Unicode classes.
        "pattern" => value.as_str().is_some_and(|p| !p.contains(r"\p{") && !p.contains(r"\P{")),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "multipleOf" => value.as_f64().is_some_and(|step| step > 0.0),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties"
        | "minContains" | "maxContains" => value.is_u64(),
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => value.is_boolean(),
        "enum" | "examples" => !list(value).is_empty(),
        _ => true,
    };
    is_sound.then(|| value.clone())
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
