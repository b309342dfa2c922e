//! No schema from outside can make a vendor refuse a request.

use models::{ToolSpec, Vendor, portable_schema};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sample::{request, tool, user};

fn is_refused(schema: &Value) -> bool {
    let tools = [ToolSpec { input_schema: schema.clone(), ..tool("t") }];
    Vendor::ALL.iter().any(|v| v.check(&v.encode(request(&[user("Go.")], &tools))).is_err())
}

/// The rewritten schema, once every vendor has taken it and a second pass has left it alone.
fn portable(schema: Value) -> Value {
    let once = portable_schema(schema).unwrap();
    assert!(!is_refused(&once), "{once}");
    assert_eq!(portable_schema(once.clone()).unwrap().to_string(), once.to_string());
    once
}

fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

#[test]
fn a_sound_schema_is_left_alone_even_where_its_data_looks_like_keywords() {
    let mut schema = object(json!({
        "type": { "type": ["string", "null"], "description": "A kind.", "enum": ["a", null] },
        "id": { "type": "object", "properties": { "$ref": { "type": "string" } }, "default": { "$ref": "#" } },
    }));
    schema["required"] = json!(["type"]);
    schema["additionalProperties"] = json!(false);
    assert_eq!(portable(schema.clone()).to_string(), schema.to_string());
}

#[test]
fn a_missing_type_or_properties_is_filled_in() {
    for schema in [
        json!({ "type": "object" }),
        json!(null),
        json!({}),
        json!(true),
        json!({ "$schema": "x", "properties": null }),
    ] {
        assert!(is_refused(&schema));
        assert_eq!(portable(schema), object(json!({})));
    }
}

#[test]
fn a_union_at_the_root_is_flattened_and_its_rule_is_put_in_words() {
    let schema =
        json!({ "type": "object", "anyOf": [{ "required": ["a"] }, { "required": ["b"] }] });
    assert!(is_refused(&schema));
    let mut expected = object(json!({ "a": {}, "b": {} }));
    expected["description"] =
        json!(r#"Give at least one of these sets of arguments: ["a"], ["b"]."#);
    assert_eq!(portable(schema), expected);
}

#[test]
fn flattening_keeps_every_branchs_arguments_and_requires_only_what_all_do() {
    let flat = portable(json!({
        "allOf": [{ "properties": { "id": { "type": "integer" } }, "required": ["id"] }],
        "oneOf": [
            { "properties": { "op": { "const": "get" } }, "required": ["op"] },
            { "properties": { "op": { "const": "set" }, "to": { "type": "string" } }, "required": ["op", "to", "id"] },
        ],
    }));
    let op = json!({ "anyOf": [{ "const": "get" }, { "const": "set" }] });
    assert_eq!(
        flat["properties"],
        json!({ "id": { "type": "integer" }, "op": op, "to": { "type": "string" } })
    );
    assert_eq!(flat["required"], json!(["id", "op"]));
}

#[test]
fn references_are_inlined_and_a_cycle_is_cut() {
    let flat = portable(json!({
        "$ref": "#/definitions/Args",
        "definitions": {
            "Args": object(json!({
                "tree": { "$ref": "#/definitions/Node%3CT%3E", "description": "The top." },
                "lost": { "$ref": "other.json#/a" },
            })),
            "Node<T>": object(json!({ "next": { "$ref": "#/definitions/Node<T>" } })),
        },
    }));
    let mut tree = object(json!({ "next": { "type": "object" } }));
    tree["description"] = json!("The top.");
    assert_eq!(flat, object(json!({ "tree": tree, "lost": {} })));
}

#[test]
fn references_that_would_explode_are_inlined_less_deeply() {
    let mut schema = object(json!({ "top": { "$ref": "#/$defs/0" } }));
    for level in 0..40 {
        let next = json!({ "$ref": format!("#/$defs/{}", level + 1) });
        schema["$defs"][level.to_string()] = object(json!({ "a": next, "b": next, "c": next }));
    }
    assert_eq!(portable(schema)["properties"]["top"]["properties"]["a"]["type"], "object");
}

#[test]
fn older_and_sloppy_keywords_are_brought_up_to_date() {
    let schema = object(json!({
        "list": { "type": "array" },
        "pair": { "type": "array", "items": [{ "type": "String" }] },
        "size": { "type": "int", "required": true, "exclusiveMinimum": true, "description": null },
        "any": true,
    }));
    assert!(is_refused(&schema));
    let pair = json!({ "type": "array", "prefixItems": [{ "type": "string" }], "items": {} });
    let expected =
        json!({ "list": { "type": "array", "items": {} }, "pair": pair, "size": {}, "any": {} });
    assert_eq!(portable(schema), object(expected));
}

#[test]
fn no_keyword_that_a_vendor_may_refuse_is_sent() {
    let schema = object(json!({
        "email": { "type": "string", "format": "email", "pattern": "^(?!x).+$" },
        "twice": { "anyOf": [{ "pattern": r"(?<a>.)\k<a>" }, { "pattern": r"\p{L}" }] },
        "code": { "description": "A code.", "pattern": "^[A-Z]{3}$" },
        "link": { "format": "uri", "x-order": 1, "not": { "const": "" } },
        "map": { "patternProperties": { "^(?!_)": {} }, "propertyNames": { "pattern": "(?=a)" }, "additionalProperties": false },
        "pattern": { "type": "integer", "format": "int32" },
    }));
    let expected = json!({
        "email": { "type": "string", "format": "email" },
        "twice": { "anyOf": [{}, {}] },
        "code": { "description": "A code.\nMust match ^[A-Z]{3}$" },
        "link": { "description": "Format: uri" },
        "map": {},
        "pattern": { "type": "integer" },
    });
    assert_eq!(portable(schema), object(expected));
}

#[test]
fn an_argument_with_an_odd_name_moves_to_the_description() {
    let mut schema = object(json!({ "$filter": { "type": "string" }, "ids[]": {}, "top": {} }));
    schema["required"] = json!(["$filter"]);
    schema["additionalProperties"] = json!(false);
    assert!(is_refused(&schema));
    let mut expected = object(json!({ "top": {} }));
    expected["required"] = json!([]);
    expected["description"] = json!(
        "Also requires the argument \"$filter\": {\"type\":\"string\"}\nAlso takes the argument \"ids[]\": {}"
    );
    assert_eq!(portable(schema), expected);
}

#[test]
fn a_schema_that_cannot_be_mended_is_refused_with_the_reason() {
    let nested = |levels| (0..levels).fold(json!({}), |inner, _| object(json!({ "a": inner })));
    portable(nested(31));
    for (schema, reason) in [
        (json!("text"), "not a JSON object"),
        (json!({ "type": "array" }), "must be an object"),
        (json!({ "description": "x".repeat(102_400) }), "limit of 102400 bytes"),
        (nested(32), "limit of 64 levels"),
    ] {
        let error = portable_schema(schema).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

/// JSON made of schema keywords, put together with no regard for their meaning.
fn any_schema() -> impl Strategy<Value = Value> {
    let keywords = &[
        "type",
        "properties",
        "required",
        "items",
        "anyOf",
        "oneOf",
        "allOf",
        "not",
        "enum",
        "$ref",
        "$defs",
        "$schema",
        "description",
        "pattern",
        "patternProperties",
        "additionalProperties",
        "a",
        "odd name",
    ][..];
    let leaves = vec![
        json!(null),
        json!(true),
        json!(1),
        json!("object"),
        json!("array"),
        json!("a"),
        json!("#"),
        json!("#/$defs/a"),
        json!("#/properties"),
    ];
    let fields = move |value| {
        prop::collection::vec((select(keywords), value), 0..5).prop_map(Value::from_iter)
    };
    let value = select(leaves).prop_recursive(4, 40, 4, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), fields(inner)]
    });
    fields(value.boxed())
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_schema_is_refused_with_a_reason_or_made_fit_for_every_vendor(schema in any_schema()) {
        match portable_schema(schema.clone()) {
            Ok(_) => drop(portable(schema)),
            Err(error) => assert!(error.to_string().contains("must be an object"), "{error}"),
        }
    }
}
