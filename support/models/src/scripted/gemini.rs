//! The server's side of Gemini generateContent.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::play::{Answer, Declared, Returned, Seen};
use super::{Format, pieces, rules};
use crate::FailureKind;
use crate::json::{list, string};

pub(super) const FORMAT: Format = Format { read, whole, events };

/// Signatures are base64. This one says "scripted".
const SIGNATURE: &str = "c2NyaXB0ZWQ=";

fn read(body: &Value) -> Result<Seen<'_>> {
    let known = [
        "model",
        "contents",
        "systemInstruction",
        "tools",
        "toolConfig",
        "generationConfig",
        "safetySettings",
        "store",
    ];
    rules::only_fields(body, "the body", &known)?;
    let system = rules::words(&body["systemInstruction"]["parts"]);
    let mut seen = Seen { system, ..Seen::default() };
    for tool in rules::optional_list(body, "tools")? {
        rules::only_fields(tool, "a tool", &["functionDeclarations"])?;
        for declaration in rules::filled_list(tool, "functionDeclarations")? {
            seen.tools.push(read_declaration(declaration)?);
        }
    }
    rules::tool_list(&seen.tools, 512)?;
    let mut before = &Value::Null;
    for (index, content) in rules::filled_list(body, "contents")?.iter().enumerate() {
        read_content(content, before, &mut seen).with_context(|| format!("contents[{index}]"))?;
        before = content;
    }
    ensure!(
        parts_with(before, "functionCall").is_empty(),
        "a function call turn needs a function response turn after it"
    );
    Ok(seen)
}

fn read_declaration(declaration: &Value) -> Result<Declared<'_>> {
    rules::only_fields(
        declaration,
        "a declaration",
        &["name", "description", "parameters", "parametersJsonSchema"],
    )?;
    let name = rules::text(declaration, "name")?;
    rules::word("the function name", name, "_.:-", 128)?;
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'),
        "the function name {name:?} must start with a letter or _"
    );
    let (old, new) = (&declaration["parameters"], &declaration["parametersJsonSchema"]);
    ensure!(
        old.is_null() || new.is_null(),
        "parameters and parametersJsonSchema exclude each other"
    );
    let tool = Declared {
        name,
        description: &declaration["description"],
        schema: if old.is_null() { new } else { old },
    };
    if !new.is_null() {
        rules::object_root(&tool, &["$schema"])?;
    }
    if !old.is_null() {
        rules::each_schema(&tool, |schema| {
            for field in ["$schema", "$ref", "additionalProperties", "const"] {
                ensure!(schema.get(field).is_none(), "parameters has no field named {field}");
            }
            Ok(())
        })?;
    }
    Ok(tool)
}

fn read_content(content: &Value, before: &Value, seen: &mut Seen<'_>) -> Result<()> {
    rules::only_fields(content, "a content", &["role", "parts"])?;
    let role = content["role"].as_str().unwrap_or("user");
    ensure!(matches!(role, "user" | "model"), "the role must be user or model");
    seen.turns += usize::from(role == "model");
    if role == "user" && !parts_with(content, "text").is_empty() {
        seen.prompt = rules::words(&content["parts"]);
    }
    for part in rules::filled_list(content, "parts")? {
        let known = [
            "text",
            "thought",
            "thoughtSignature",
            "inlineData",
            "functionCall",
            "functionResponse",
        ];
        rules::only_fields(part, "a part", &known)?;
        ensure!(
            part["text"] != "" || part["thoughtSignature"].is_string(),
            "a text part must not be empty"
        );
    }

    let calls = parts_with(content, "functionCall");
    if let Some(first) = calls.first() {
        ensure!(
            role == "model" && before.is_object() && before["role"] != "model",
            "a function call turn must come straight after a user turn or a function response turn"
        );
        ensure!(
            [SIGNATURE, "skip_thought_signature_validator"]
                .contains(&string(&first["thoughtSignature"])),
            "a function call is missing its thoughtSignature"
        );
    }
    for call in calls.iter().map(|part| &part["functionCall"]) {
        ensure!(!rules::text(call, "name")?.is_empty(), "a function call needs a name");
        ensure!(call.get("args").is_none_or(Value::is_object), "args must be an object");
    }

    let (asked, responses) =
        (parts_with(before, "functionCall"), parts_with(content, "functionResponse"));
    ensure!(
        asked.len() == responses.len(),
        "the number of function responses is {}, but the number of calls in the turn before is {}",
        responses.len(),
        asked.len()
    );
    for (call, response) in asked.iter().zip(responses) {
        seen.results.push(read_response(&response["functionResponse"], &call["functionCall"])?);
    }
    Ok(())
}

fn read_response(response: &Value, call: &Value) -> Result<Returned> {
    rules::only_fields(response, "a function response", &["id", "name", "response", "parts"])?;
    ensure!(
        response["name"] == call["name"] && response["id"] == call["id"],
        "a function response must have the name and id of its call"
    );
    for image in list(&response["parts"]).iter().map(|part| &part["inlineData"]) {
        ensure!(image["mimeType"] != "image/gif", "images of type image/gif are not supported");
        rules::image(rules::text(image, "mimeType")?, rules::text(image, "data")?)?;
    }
    let fields = &response["response"];
    ensure!(fields.is_object(), "response must be an object");
    // With neither `output` nor `error`, the whole object is the output.
    let value = fields.get("error").or(fields.get("output")).unwrap_or(fields);
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    Ok(Returned { text, is_error: fields.get("error").is_some() })
}

fn parts_with<'a>(content: &'a Value, field: &str) -> Vec<&'a Value> {
    list(&content["parts"]).iter().filter(|part| part.get(field).is_some()).collect()
}

fn whole(answer: &Answer) -> Value {
    // Gemini parses a call's arguments itself, and sends nothing if it cannot.
    if answer.calls.iter().any(|(_, call)| !call.arguments.is_object()) {
        return json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL" }] });
    }
    let mut parts =
        Vec::from_iter(answer.thinking.map(|text| json!({ "text": text, "thought": true })));
    if !answer.text.is_empty() {
        parts.push(json!({ "text": answer.text }));
    }
    for (position, (_, call)) in answer.calls.iter().enumerate() {
        let mut part = json!({ "functionCall": { "name": call.name, "args": call.arguments } });
        if position == 0 {
            part["thoughtSignature"] = SIGNATURE.into();
        }
        parts.push(part);
    }
    let content = json!({ "role": "model", "parts": parts });
    let reason = match answer.fail {
        Some(FailureKind::Refused) => "SAFETY",
        Some(_) => "MAX_TOKENS",
        None => "STOP",
    };
    let (input, output) = (answer.input_tokens, answer.output_tokens());
    let usage = json!({ "promptTokenCount": input, "candidatesTokenCount": output, "totalTokenCount": input + output });
    let cached = json!({ "cachedContentTokenCount": answer.cached_tokens });
    json!({
        "candidates": [{ "content": content, "finishReason": reason }],
        "usageMetadata": answer.with_cache(usage, cached),
    })
}

fn events(whole: &Value, _request: &Value) -> Vec<Value> {
    let candidate = &whole["candidates"][0];
    let chunk = |part: Value| {
        let content = json!({ "role": "model", "parts": [part] });
        json!({ "candidates": [{ "content": content }] })
    };
    let mut events = Vec::new();
    for part in list(&candidate["content"]["parts"]) {
        match part["text"].as_str().filter(|_| part["thought"] != true) {
            Some(text) => {
                events.extend(pieces(text).iter().map(|piece| chunk(json!({ "text": piece }))))
            }
            None => events.push(chunk(part.clone())),
        }
    }
    let mut last = chunk(json!({ "text": "" }));
    last["candidates"][0]["finishReason"] = candidate["finishReason"].clone();
    if let Some(usage) = whole.get("usageMetadata") {
        last["usageMetadata"] = usage.clone();
    }
    events.push(last);
    events
}
