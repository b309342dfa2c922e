//! A hard edge: from a type to a short schema, and from the model's JSON back to the type.

use anyhow::{Result, anyhow, bail};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The schema of `T`. Each field's doc comment becomes its description.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| {
        settings.meta_schema = None;
        settings.inline_subschemas = true;
    });
    let settings = settings.with_transform(RecursiveTransform(shorten));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The model pays for every word of a schema in every request, and Rust's details do not help it.
fn shorten(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.shift_remove("title");
    // An `Option` is already left out of `required`; it need not be "or null" as well.
    if let Some(kind) = schema.get_mut("type") {
        if kind[1] == "null" && kind.get(2).is_none() {
            *kind = kind[0].take();
        }
        if kind == "integer" || kind == "number" {
            schema.shift_remove("format");
        }
    }
}

/// Parses the arguments, or says which one is wrong and what was expected.
pub fn parse<T: DeserializeOwned>(tool: &str, arguments: &Value) -> Result<T> {
    if !arguments.is_object() {
        let sent = arguments.as_str().map_or_else(|| arguments.to_string(), Into::into);
        if models::inexact_numbers(&sent).next().is_some() {
            models::parse_exact(&sent)
                .map_err(|why| anyhow!("wrong arguments for {tool}: {why}"))?;
        }
        bail!("the arguments of {tool} must be one JSON object, not: {}", disk::clip(&sent, 500));
    }
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let mut why = disk::clip(&error.to_string(), 500).into_owned();
        for rust_name in ["expected usize", "expected u64", "expected u32"] {
            why = why.replace(rust_name, "expected a whole number, 0 or more");
        }
        anyhow!("wrong arguments for {tool}: {why}")
    })
}
