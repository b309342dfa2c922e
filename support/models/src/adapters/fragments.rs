//! How the fragments in a Chat Completions stream become calls, and blocks of thinking.
//!
//! OpenAI gives each call an `index`, and sends its id and name once. Other servers leave out the
//! index or the id, give every call the same one, or repeat the id and name in every fragment. One
//! rule serves for all: **a fragment continues the latest call with its index and id, unless it
//! names a function and cannot be more of that call.** Where the text was cut plays no part.
//!
//! A call that comes twice is put together twice, and `mend.rs` drops the second.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::json::{append, as_text, string};

/// A fragment, or the call that has been made of fragments so far. What it lacks is empty.
struct Part<'a> {
    index: &'a Value,
    id: &'a str,
    name: &'a str,
    arguments: &'a str,
}

impl<'a> Part<'a> {
    fn of(value: &'a Value) -> Self {
        Self {
            index: &value["index"],
            id: string(&value["id"]),
            name: string(&value["function"]["name"]),
            arguments: string(&value["function"]["arguments"]),
        }
    }

    /// The position of the call that this fragment points to.
    fn find(&self, calls: &[Value]) -> Option<usize> {
        let latest =
            |test: &dyn Fn(&Part<'_>) -> bool| calls.iter().rposition(|call| test(&Part::of(call)));
        let has_index = |call: &Part<'_>| self.index.is_null() || call.index == self.index;
        let has_id = |call: &Part<'_>| !self.id.is_empty() && call.id == self.id;
        // Some servers count fragments, not calls. With no name, one cannot be a call of its own.
        let is_stray = self.name.is_empty() && !self.arguments.is_empty();
        latest(&|call| has_index(call) && has_id(call))
            .or_else(|| latest(&has_index))
            .or_else(|| latest(&|call| is_stray && (self.id.is_empty() || has_id(call))))
    }

    fn continues(&self, call: &Part<'_>) -> bool {
        let has_new_id = !self.id.is_empty() && !call.id.is_empty() && self.id != call.id;
        if self.name.is_empty() {
            // The id may come before the name.
            return !(has_new_id && self.arguments.is_empty() && is_whole(call.arguments));
        }
        if call.arguments.is_empty() {
            // The name may come in pieces too.
            let is_same = self.name == call.name || call.name.is_empty() || !self.index.is_null();
            return is_same && !has_new_id;
        }
        if self.name != call.name {
            return false;
        }
        // Some servers send `{}` before the real arguments.
        let is_anonymous = call.id.is_empty() && self.index.is_null();
        let so_far = call.arguments.strip_prefix("{}").filter(|_| !is_anonymous && !has_new_id);
        let so_far = so_far.unwrap_or(call.arguments);
        let could_begin = self.arguments.is_empty() || self.arguments.trim_start().starts_with('{');
        let could_follow = || !self.arguments.is_empty() && is_begun(so_far, self.arguments);
        !could_begin || if has_new_id { could_follow() } else { !is_whole(so_far) }
    }
}

fn is_whole(arguments: &str) -> bool {
    arguments.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(arguments).is_ok()
}

/// Whether the two together are JSON, or the start of some.
fn is_begun(so_far: &str, piece: &str) -> bool {
    let parsed = serde_json::from_str::<IgnoredAny>(&format!("{so_far}{piece}"));
    parsed.err().is_none_or(|error| error.is_eof())
}

pub(super) fn absorb_call(calls: &mut Vec<Value>, fragment: &Value) {
    let arguments = as_text(&fragment["function"]["arguments"]);
    let part = Part { arguments: &arguments, ..Part::of(fragment) };
    let found = part.find(calls);
    let position = found.filter(|&at| part.continues(&Part::of(&calls[at]))).unwrap_or_else(|| {
        // With no id of its own, it may be the call that it points to, sent again.
        let before = found.filter(|_| part.id.is_empty() && !part.index.is_null());
        let id = before.map_or("", |at| string(&calls[at]["id"]));
        let function = json!({ "name": "", "arguments": "" });
        calls.push(
            json!({ "index": part.index, "id": id, "type": "function", "function": function }),
        );
        calls.len() - 1
    });
    let call = &mut calls[position];
    if call["id"] == "" {
        call["id"] = part.id.into();
    }
    if call["function"]["name"] != part.name {
        append(&mut call["function"]["name"], part.name);
    }
    append(&mut call["function"]["arguments"], part.arguments);
    if let Some(signature) = fragment.get("extra_content") {
        call["extra_content"] = signature.clone();
    }
}

/// Once the reply is over: a fragment that only repeated a call's name began no call after all.
pub(super) fn drop_echoes(calls: &mut Vec<Value>) {
    for position in (1..calls.len()).rev() {
        let echo = Part::of(&calls[position]);
        let is_source =
            |call: Part<'_>| (call.index, call.id, call.name) == (echo.index, echo.id, echo.name);
        if echo.arguments.is_empty() && calls[..position].iter().map(Part::of).any(is_source) {
            calls.remove(position);
        }
    }
}

/// OpenRouter's `reasoning_details`. A signature is good only for its whole block, so a fragment
/// continues the latest block with its index, unless that is of another type or has been closed.
pub(super) fn absorb_thinking(blocks: &mut Vec<Value>, fragment: &Value) {
    let has = |value: &Value, field| !string(&value[field]).is_empty();
    let has_words = |value| has(value, "text") || has(value, "summary");
    let differs = |block: &Value, field| {
        has(block, field) && has(fragment, field) && block[field] != fragment[field]
    };
    // A signature may come after other blocks.
    let found = blocks.iter_mut().rev().find(|block| {
        block["index"] == fragment["index"] && (has_words(fragment) || !differs(block, "type"))
    });
    let continues = |block: &&mut Value| {
        let is_signed = has(block, "signature") && block["signature"] != fragment["signature"];
        let has_both_words = has_words(fragment) && (has(block, "text") || has(block, "summary"));
        // Encrypted thinking comes whole, unless an id says that this is more of the same.
        let is_more_data = has(block, "data") && has(fragment, "data") && !has(fragment, "id");
        let is_other = differs(block, "type") || differs(block, "id");
        block.is_object() && !(is_other || is_more_data || is_signed && has_both_words)
    };
    let (Some(block), Some(fields)) = (found.filter(continues), fragment.as_object()) else {
        return blocks.push(fragment.clone());
    };
    for (field, value) in fields {
        match (field.as_str(), value) {
            ("text" | "summary", Value::String(piece)) => append(&mut block[field], piece),
            ("signature" | "data", Value::String(piece)) if block[field] != *value => {
                append(&mut block[field], piece);
            }
            _ if block[field].is_null() => block[field] = value.clone(),
            _ => {}
        }
    }
}
