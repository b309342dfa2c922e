//! Rust and Python write `is_error`, and MCP has `isError`. A field that nobody knows is passed
//! over, so that one slip would make a failure read as a success.

use serde_json::Value;

use crate::mends::{MendKind, Notes, excerpt};

const FIELDS: [&str; 11] = [
    "inputSchema",
    "isError",
    "mimeType",
    "nextCursor",
    "outputSchema",
    "protocolVersion",
    "resourceTemplates",
    "resultType",
    "serverInfo",
    "structuredContent",
    "uriTemplate",
];

/// The lists whose items are MCP's. Anything else may be a tool's own data.
const LISTS: [&str; 5] = ["content", "contents", "resources", "resourceTemplates", "tools"];

pub(crate) fn respell(result: &mut Value, notes: &mut Notes) {
    rename(result, notes);
    for list in LISTS {
        let items = result.get_mut(list).and_then(Value::as_array_mut);
        items.into_iter().flatten().for_each(|item| rename(item, notes));
    }
}

fn rename(object: &mut Value, notes: &mut Notes) {
    let Some(fields) = object.as_object_mut() else { return };
    let slip = |key: &String| {
        let plain = key.replace(['_', '-'], "");
        let right = FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(&plain))?;
        (!fields.contains_key(right)).then(|| (key.clone(), right))
    };
    for (wrong, right) in fields.keys().filter_map(slip).collect::<Vec<_>>() {
        let value = fields.shift_remove(&wrong);
        fields.insert(right.into(), value.unwrap_or_default());
        let what = format!("sent `{}`; it is read as `{right}`", excerpt(&wrong));
        notes.push((MendKind::Spelling, what));
    }
}
