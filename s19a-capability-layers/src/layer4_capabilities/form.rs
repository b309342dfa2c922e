//! Asking for a form's fields, one by one.

use rmcp::model::ElicitationSchema;
use serde_json::{Map, Value};

use super::field::Field;

/// How often a field is asked for before the form is given up.
const TRIES: usize = 5;

/// The answers, or `None` if the user walks away. `types` shows a prompt and reads a line.
pub(crate) async fn fill_in<Typed: Future<Output = Option<String>>>(
    form: &ElicitationSchema,
    types: impl Fn(String) -> Typed,
) -> Option<Value> {
    let required = form.required.as_deref().unwrap_or_default();
    let mut answers = Map::new();
    // As JSON, the fields are in the server's order and each kind has the same shape.
    for (name, field) in serde_json::to_value(form).ok()?["properties"].as_object()? {
        let field = serde_json::from_value(field.clone()).ok()?;
        if let Some(value) = ask_for(name, &field, required.contains(name), &types).await? {
            answers.insert(name.clone(), value);
        }
    }
    Some(answers.into())
}

/// `Some(None)` is an optional field that was left empty.
async fn ask_for<Typed: Future<Output = Option<String>>>(
    name: &str,
    field: &Field,
    required: bool,
    types: impl Fn(String) -> Typed,
) -> Option<Option<Value>> {
    let mut complaint = String::new();
    for _ in 0..TRIES {
        let typed = types(complaint + &field.prompt(name, required)).await?;
        complaint = match typed.trim() {
            "" if field.default.is_some() || !required => return Some(field.default.clone()),
            "" => "This one is needed. ".into(),
            typed => match field.parse(typed) {
                Ok(value) => return Some(Some(value)),
                Err(error) => format!("No: {error}. "),
            },
        };
    }
    None
}
