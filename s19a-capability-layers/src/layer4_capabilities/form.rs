//! Asking for a form's fields, one by one.

use rmcp::model::ElicitationSchema;
use serde_json::{Map, Value};

use super::{User, field::Field};

/// How often a field is asked for before the form is given up.
const TRIES: usize = 5;

/// Asks for each field, until what is typed fits it. `None` if the user walks away.
pub(super) async fn fill_in(form: &ElicitationSchema, user: &dyn User) -> Option<Value> {
    let required = form.required.as_deref().unwrap_or_default();
    let mut answers = Map::new();
    // As JSON, the fields are in the server's order and each kind has the same shape.
    for (name, field) in serde_json::to_value(form).ok()?["properties"].as_object()? {
        let field = serde_json::from_value(field.clone()).ok()?;
        if let Some(value) = ask_for(name, &field, required.contains(name), user).await? {
            answers.insert(name.clone(), value);
        }
    }
    Some(answers.into())
}

/// `Some(None)` is an optional field that was left empty.
async fn ask_for(
    name: &str,
    field: &Field,
    required: bool,
    user: &dyn User,
) -> Option<Option<Value>> {
    let mut complaint = String::new();
    for _ in 0..TRIES {
        let typed = user.types(&(complaint + &field.prompt(name, required))).await?;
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
