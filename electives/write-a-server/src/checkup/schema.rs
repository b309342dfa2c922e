//! JSON Schema, which `boon` knows.

use std::{collections::BTreeMap, sync::mpsc, thread, time::Duration};

use boon::{CompileError, Compiler, Draft, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::Value;

const URL: &str = "tool:///schema";

/// The most complaints about one value that are spelled out.
const SHOWN: usize = 3;

/// ECMAScript's patterns have these, and Rust's have not.
const ONLY_IN_ECMASCRIPT: [&str; 6] = ["(?=", "(?!", "(?<=", "(?<!", r"\k<", r"\1"];

/// References can make a small schema take for ever.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// And a long chain of them needs a deep stack.
const STACK_BYTES: usize = 256 << 20;

/// Fails with what is wrong with `schema`.
pub(crate) fn validity(schema: Value) -> Result<(), String> {
    compile(schema).map(drop)
}

/// How `value` fails to fit `schema`. A schema that is not valid has been reported already.
pub(crate) fn misfit(schema: Value, value: Value) -> Option<String> {
    let (send, verdict) = mpsc::channel();
    drop(thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let misfit = compile(schema).ok().and_then(|(schemas, index)| {
            schemas.validate(&value, index).err().map(|error| complaints(&error))
        });
        send.send(misfit.map(|how| format!("does not fit: {how}"))).ok();
    }));
    let late = |_| Some(format!("could not be checked within the limit of {TIME_LIMIT:?}"));
    verdict.recv_timeout(TIME_LIMIT).unwrap_or_else(late)
}

fn compile(mut schema: Value) -> Result<(Schemas, SchemaIndex), String> {
    leave_out_hard_patterns(&mut schema);
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(Draft::V2020_12);
    // With no loader, a `$ref` can make us read no file and no URL.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(URL, schema).map_err(|why| format!("{why:#}"))?;
    match compiler.compile(URL, &mut schemas) {
        Ok(index) => Ok((schemas, index)),
        Err(CompileError::ValidationError { src, .. }) => Err(complaints(&src)),
        Err(CompileError::LoadUrlError { url, .. }) => {
            Err(format!("it refers to {}, which is outside it", url.replace("tool:///", "")))
        }
        Err(other) => Err(format!("{other:#}").replace(URL, "")),
    }
}

/// The first complaint about each place. A choice would otherwise draw one for each of its branches.
fn complaints(error: &ValidationError<'_, '_>) -> String {
    let (mut waiting, mut found) = (vec![error], BTreeMap::new());
    while let Some(error) = waiting.pop() {
        waiting.extend(error.causes.iter().rev());
        if error.causes.is_empty() {
            found.entry(error.instance_location.to_string()).or_insert(&error.kind);
        }
    }
    let say = |(place, kind): (&String, _)| match place.as_str() {
        "" => format!("{kind}"),
        _ => format!("at {place}, {kind}"),
    };
    let mut said: Vec<_> = found.iter().take(SHOWN).map(say).collect();
    said.extend((found.len() > SHOWN).then(|| format!("and {} more", found.len() - SHOWN)));
    said.join("; ").replace(URL, "")
}

/// A pattern that we cannot compile may still be right, so it is not judged.
fn leave_out_hard_patterns(schema: &mut Value) {
    let is_hard = |pattern: &str| ONLY_IN_ECMASCRIPT.iter().any(|mark| pattern.contains(mark));
    match schema {
        Value::Array(items) => items.iter_mut().for_each(leave_out_hard_patterns),
        Value::Object(fields) => {
            if fields.get("pattern").and_then(Value::as_str).is_some_and(is_hard) {
                fields.remove("pattern");
            }
            let by_pattern = fields.get("patternProperties").and_then(Value::as_object);
            if by_pattern.is_some_and(|all| all.keys().any(|pattern| is_hard(pattern))) {
                fields.remove("patternProperties");
                fields.insert("additionalProperties".into(), true.into());
            }
            let schemas =
                fields.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "const" | "enum"));
            schemas.for_each(|(_, inner)| leave_out_hard_patterns(inner));
        }
        _ => {}
    }
}
