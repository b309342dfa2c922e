//! Copies a schema, with each `$ref` replaced by what it points to. Gemini has trouble with
//! references, and small models do not follow them.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::keywords::{self, Kind};
use super::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Over};
use crate::json::{deeper_than, list};

type Schema = Map<String, Value>;

pub(super) fn inline(root: &Value, max_references: usize) -> Result<Schema, Over> {
    // Flattening may shrink the copy, so it gets more room than the result will.
    Copier { root, open: vec![root], max_references, room: 2 * MAX_SCHEMA_BYTES }.copy(root, 0)
}

struct Copier<'a> {
    root: &'a Value,
    /// The schemas that we are in the middle of inlining. Meeting one again is a cycle.
    open: Vec<&'a Value>,
    max_references: usize,
    /// Spent while copying, so that a schema that explodes is stopped early.
    room: usize,
}

impl<'a> Copier<'a> {
    fn copy(&mut self, schema: &'a Value, depth: usize) -> Result<Schema, Over> {
        if depth > MAX_SCHEMA_DEPTH {
            return Err(Over::Depth);
        }
        self.spend(2)?;
        let mut copy = match schema["$ref"].as_str() {
            Some(reference) => self.follow(reference, depth)?,
            None => Schema::new(),
        };
        let (mut own, mut hints) = (Schema::new(), Vec::new());
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            self.spend(keyword.len())?;
            // Before draft 2020-12, a list under `items` meant a tuple.
            let keyword =
                if keyword == "items" && value.is_array() { "prefixItems" } else { keyword };
            let value = match (keywords::kind(keyword), value) {
                (Kind::Schema, Value::Bool(_)) if keyword != "items" => value.clone(),
                (Kind::Schema, Value::Object(_)) => self.copy(value, depth + 1)?.into(),
                (Kind::List, Value::Array(schemas)) if !schemas.is_empty() => schemas
                    .iter()
                    .map(|each| self.copy(each, depth + 1))
                    .collect::<Result<_, _>>()?,
                (Kind::Named, Value::Object(schemas)) => {
                    let mut named = Schema::new();
                    for (name, each) in schemas {
                        self.spend(name.len())?;
                        named.insert(name.clone(), self.copy(each, depth + 1)?.into());
                    }
                    named.into()
                }
                (Kind::Plain, _) => {
                    let Some(value) = keywords::mend(keyword, value) else {
                        hints.extend(keywords::hint(keyword, value));
                        continue;
                    };
                    if deeper_than(&value, MAX_SCHEMA_DEPTH) {
                        return Err(Over::Depth);
                    }
                    self.spend(value.to_string().len())?;
                    value
                }
                _ => continue,
            };
            own.insert(keyword.into(), value);
        }
        // Without its patterns, this would forbid the names that they allow.
        if schema.get("patternProperties").is_some() {
            own.shift_remove("additionalProperties");
        }
        lay_over(&mut copy, own);
        if !hints.is_empty() {
            hints.splice(..0, copy.get("description").and_then(Value::as_str).map(String::from));
            copy.insert("description".into(), hints.join("\n").into());
        }
        // OpenAI refuses an array that does not say what it holds.
        let types = copy.get("type").unwrap_or(&Value::Null);
        if types == "array" || list(types).contains(&json!("array")) {
            copy.entry("items").or_insert(json!({}));
        }
        Ok(copy)
    }

    /// A reference that leads outside the schema, or nowhere, allows any value. We never fetch.
    fn follow(&mut self, reference: &str, depth: usize) -> Result<Schema, Over> {
        self.spend(reference.len())?;
        let root = self.root;
        // A reference is a URI, so `Page<User>` may be written `Page%3CUser%3E`.
        let reference = percent_decode_str(reference).decode_utf8_lossy();
        let target = reference.strip_prefix('#').and_then(|path| root.pointer(path));
        let Some(target) = target else { return Ok(Schema::new()) };
        let is_cycle = self.open.iter().any(|open| std::ptr::eq(*open, target));
        if is_cycle || self.open.len() > self.max_references {
            self.spend(target["type"].to_string().len())?;
            let kind = keywords::mend("type", &target["type"]);
            return Ok(kind.map(|kind| ("type".into(), kind)).into_iter().collect());
        }
        self.open.push(target);
        let copy = self.copy(target, depth);
        self.open.pop();
        copy
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Over> {
        self.room = self.room.checked_sub(bytes).ok_or(Over::Size)?;
        Ok(())
    }
}

/// Keywords beside a `$ref` win over its target's, but add to its properties.
fn lay_over(target: &mut Schema, own: Schema) {
    for (keyword, value) in own {
        match (keyword.as_str(), target.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(old)), Value::Object(new)) => old.extend(new),
            ("required", Some(old), Value::Array(new)) => {
                *old = keywords::distinct(list(old).iter().chain(&new)).into();
            }
            (_, _, value) => drop(target.insert(keyword, value)),
        }
    }
}
