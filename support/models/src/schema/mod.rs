//! Tool schemas. A vendor that dislikes one tool's schema refuses the whole request, so a schema
//! from outside is first rewritten into a form that they all take.
//!
//! The result may say less than the original. The tool still checks its own arguments, and the
//! model learns of a mistake from its result.

mod inline;
mod keywords;
mod root;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::json::deeper_than;

/// Some 25,000 tokens, paid for again in every request.
const MAX_SCHEMA_BYTES: usize = 100 * 1024;
/// In levels of JSON. A nested object costs two.
const MAX_SCHEMA_DEPTH: usize = 64;
/// How many references deep to inline. Types that refer to each other can grow exponentially, so
/// a schema that gets too large is tried again with less detail.
const REFERENCE_DEPTHS: [usize; 4] = [16, 4, 2, 1];

/// A schema that every vendor accepts, or why there is none. A second pass changes nothing.
pub fn portable_schema(schema: Value) -> Result<Value> {
    ensure!(
        matches!(schema, Value::Object(_) | Value::Null | Value::Bool(true)),
        "the input schema is not a JSON object"
    );
    let mut over = Over::Size;
    for references in REFERENCE_DEPTHS {
        over = match inline::inline(&schema, references) {
            Err(over) => over,
            Ok(inlined) => match root::flatten(inlined)? {
                flat if deeper_than(&flat, MAX_SCHEMA_DEPTH) => Over::Depth,
                flat if flat.to_string().len() > MAX_SCHEMA_BYTES => Over::Size,
                flat => return Ok(flat),
            },
        };
    }
    match over {
        Over::Size => bail!("the input schema is over the limit of {MAX_SCHEMA_BYTES} bytes"),
        Over::Depth => {
            bail!("the input schema is nested past the limit of {MAX_SCHEMA_DEPTH} levels")
        }
    }
}

/// Which limit a schema passed.
enum Over {
    Size,
    Depth,
}
