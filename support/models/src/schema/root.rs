//! The top of a schema, where vendors are strictest: it must be one plain object, with properties
//! that have plain names. What cannot be said that way is said in its description.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::keywords::distinct;
use crate::json::{list, string};
use crate::name::is_plain;

type Schema = Map<String, Value>;

/// Anthropic's limit.
const MAX_PROPERTY_NAME_LENGTH: usize = 64;

pub(super) fn flatten(schema: Schema) -> Result<Value> {
    let mut root = Value::Object(schema);
    ensure!(
        may_be_object(&root),
        "the input schema has type {}, but a tool's arguments must be an object",
        root["type"]
    );
    let Arguments { forms, mut required, mut notes } = Arguments::of(&root);
    let mut properties = Schema::new();
    let mut has_odd_names = false;
    let needed: HashSet<_> = required.iter().map(string).collect();
    for (name, forms) in forms {
        let schema = match distinct(list(&forms)).as_slice() {
            [only] => only.clone(),
            several => json!({ "anyOf": several }),
        };
        if is_portable_property(&name) {
            properties.insert(name, schema);
        } else {
            // Renaming it would break the call, and the model can send what is not declared.
            let need = if needed.contains(name.as_str()) { "Also requires" } else { "Also takes" };
            notes.push(format!("{need} the argument {}: {schema}", json!(name)));
            has_odd_names = true;
        }
    }
    required.retain(|name| is_portable_property(string(name)));

    let fields = root.as_object_mut().expect("it was made from a map");
    let merged = ["anyOf", "oneOf", "allOf"].iter().any(|union| fields.contains_key(*union));
    fields.retain(|keyword, _| match keyword.as_str() {
        "anyOf" | "oneOf" | "allOf" | "enum" | "const" => false,
        "additionalProperties" => !has_odd_names && !merged,
        _ => true,
    });
    root["type"] = "object".into();
    root["properties"] = properties.into();
    if !required.is_empty() || root.get("required").is_some() {
        root["required"] = required.into();
    }
    if !notes.is_empty() {
        notes.splice(..0, root["description"].as_str().map(String::from));
        root["description"] = notes.join("\n").into();
    }
    Ok(root)
}

/// The arguments of a schema and of all the branches of its unions.
#[derive(Default)]
struct Arguments {
    /// For each name, a list of the schemas that it has in one branch or another.
    forms: Schema,
    required: Vec<Value>,
    notes: Vec<String>,
}

impl Arguments {
    fn of(schema: &Value) -> Self {
        let mut all = Self { required: list(&schema["required"]).to_vec(), ..Self::default() };
        for (name, form) in schema["properties"].as_object().into_iter().flatten() {
            all.forms.insert(name.clone(), json!([form]));
        }
        for name in &all.required {
            all.forms.entry(string(name)).or_insert(json!([{}]));
        }
        for part in list(&schema["allOf"]).iter().map(Self::of) {
            all.required.extend_from_slice(&part.required);
            all.notes.extend_from_slice(&part.notes);
            all.add_forms(part);
        }
        for (union, amount) in [("anyOf", "at least"), ("oneOf", "exactly")] {
            let branches = list(&schema[union]).iter().filter(|branch| may_be_object(branch));
            all.add_choice(branches.map(Self::of).collect(), amount);
        }
        all.required = distinct(&all.required);
        all
    }

    /// Only what every branch requires is still required.
    fn add_choice(&mut self, branches: Vec<Self>, amount: &str) {
        let Some(first) = branches.first() else { return };
        let mut shared = first.required.clone();
        for branch in &branches {
            let names: HashSet<_> = branch.required.iter().map(string).collect();
            shared.retain(|name| names.contains(string(name)));
        }
        if branches.iter().all(|branch| branch.required.len() > shared.len()) {
            let sets: Vec<_> =
                branches.iter().map(|branch| json!(branch.required).to_string()).collect();
            self.notes.push(format!(
                "Give {amount} one of these sets of arguments: {}.",
                sets.join(", ")
            ));
        }
        self.required.extend(shared);
        branches.into_iter().for_each(|branch| self.add_forms(branch));
    }

    /// A branch that only names an argument adds nothing to what another says about it.
    fn add_forms(&mut self, other: Self) {
        let unknown = json!([{}]);
        for (name, forms) in other.forms {
            match self.forms.get_mut(&name) {
                Some(_) if forms == unknown => {}
                Some(Value::Array(known)) if known.as_slice() != list(&unknown) => {
                    known.extend_from_slice(list(&forms))
                }
                _ => drop(self.forms.insert(name, forms)),
            }
        }
    }
}

fn may_be_object(schema: &Value) -> bool {
    let kind = &schema["type"];
    kind.is_null() || kind == "object" || list(kind).contains(&json!("object"))
}

fn is_portable_property(name: &str) -> bool {
    (1..=MAX_PROPERTY_NAME_LENGTH).contains(&name.len())
        && name.chars().all(|c| is_plain(c) || c == '.')
}
