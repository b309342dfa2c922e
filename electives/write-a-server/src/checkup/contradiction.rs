//! A schema can be valid, and still say two things that cannot both hold.

use serde_json::Value;

use super::schema;

/// The most values of one schema that are tried against it.
const MAX_VALUES: usize = 200;

const BOUNDS: [(&str, &str); 3] =
    [("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")];

/// With one of these, a name may be described somewhere else.
const ELSEWHERE: [&str; 5] = ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"];

/// Each place where `root` is at odds with itself.
pub(crate) fn contradictions(root: &Value) -> Vec<String> {
    let (mut found, mut tried) = (Vec::new(), 0);
    let mut waiting = vec![(String::new(), root)];
    while let Some((place, part)) = waiting.pop() {
        let at = if place.is_empty() { String::new() } else { format!("at {place}, ") };
        let mut say = |what: String| found.push(format!("{at}{what}"));
        undescribed(part).for_each(|name| say(format!("{name} is required, and is no property")));
        for (low, high) in BOUNDS {
            if part[low].as_f64().zip(part[high].as_f64()).is_some_and(|(low, high)| low > high) {
                say(format!("`{low}` is above `{high}`"));
            }
        }
        for (key, value) in values(part).take(MAX_VALUES - tried) {
            tried += 1;
            if let Some(how) = schema::misfit(standing_alone(part, root), value.clone()) {
                say(format!("{value} in `{key}` {how}"));
            }
        }
        for key in ["properties", "$defs", "definitions"] {
            let inner = part[key].as_object().into_iter().flatten();
            waiting.extend(inner.map(|(name, it)| (format!("{place}/{key}/{name}"), it)));
        }
        waiting.extend(part.get("items").map(|items| (format!("{place}/items"), items)));
    }
    found
}

fn undescribed(part: &Value) -> impl Iterator<Item = &Value> {
    let is_whole = !part["additionalProperties"].is_object()
        && ELSEWHERE.iter().all(|key| part.get(key).is_none());
    let described = part["properties"].as_object().filter(|_| is_whole);
    let names = part["required"].as_array().into_iter().flatten();
    names.filter(move |name| {
        described.zip(name.as_str()).is_some_and(|(all, name)| !all.contains_key(name))
    })
}

/// Generators write `"default": null` for "none", whatever the type, so null is passed over.
fn values(part: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    let single = ["default", "const"].map(|key| (key, &part[key]));
    let listed = ["enum", "examples"]
        .into_iter()
        .flat_map(|key| part[key].as_array().into_iter().flatten().map(move |value| (key, value)));
    single.into_iter().chain(listed).filter(|(_, value)| !value.is_null())
}

/// `part`, with what it may refer to.
fn standing_alone(part: &Value, root: &Value) -> Value {
    let mut alone = part.clone();
    for key in ["$schema", "$defs", "definitions"] {
        if let Some(value) = root.get(key) {
            alone[key] = value.clone();
        }
    }
    alone
}
