//! Which tools fit a query, by its words alone. This is BM25, as search engines use it: a rare word
//! counts for more than a common one, and the tenth use of a word adds little.

use std::collections::HashMap;

use models::ToolSpec;
use serde_json::Value;

use crate::words::{Stems, synonyms};

/// What a word is worth in a tool's name, in its description and in its arguments.
const WEIGHTS: [f64; 3] = [3.0, 1.0, 0.5];
/// What a synonym is worth, beside the word itself.
const SYNONYM: f64 = 0.75;
/// How soon more uses of a word stop helping.
const SATURATION: f64 = 1.2;

/// For each stem: the tools that use it, by position, and how much each does.
type Index = HashMap<String, HashMap<usize, f64>>;

/// The tools that share a word with `query`, best first. Those that tie keep their order.
pub fn rank<'a>(query: &str, tools: &'a [ToolSpec]) -> Vec<&'a ToolSpec> {
    let mut stems = Stems::default();
    let index = index(tools, &mut stems);

    let mut scores = vec![0.0; tools.len()];
    for word in stems.of_query(query) {
        // A word counts once for a tool, as itself or as its best synonym.
        let mut best = vec![0.0_f64; tools.len()];
        for (stem, worth) in synonyms(&word).map(|it| (it, SYNONYM)).chain([(&*word, 1.0)]) {
            let Some(users) = index.get(stem) else { continue };
            for (&tool, &uses) in users {
                best[tool] = best[tool].max(worth * score(uses, users.len(), tools.len()));
            }
        }
        scores.iter_mut().zip(best).for_each(|(score, best)| *score += best);
    }

    let mut ranked: Vec<_> = tools.iter().zip(scores).collect();
    for (tool, score) in &mut ranked {
        if is_named(tool, query) {
            *score = f64::INFINITY;
        }
    }
    ranked.retain(|(_, score)| *score > 0.0);
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.into_iter().map(|(tool, _)| tool).collect()
}

/// What one word adds for a tool that `uses` it so much, when `users` of `all` the tools use it.
fn score(uses: f64, users: usize, all: usize) -> f64 {
    let rarity = (1.0 + ((all - users) as f64 + 0.5) / (users as f64 + 0.5)).ln();
    rarity * uses / (uses + SATURATION)
}

/// A model that knows a tool's name, from a skill or a summary, must get that tool.
fn is_named(tool: &ToolSpec, query: &str) -> bool {
    let mut names = query.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    names.any(|name| name == tool.name)
        || tool.name.strip_suffix(query.trim()).is_some_and(|rest| rest.ends_with("__"))
}

fn index(tools: &[ToolSpec], stems: &mut Stems) -> Index {
    let fields = |tool: &ToolSpec| {
        [&tool.name, &tool.description, &argument_text(&tool.input_schema)].map(|it| stems.of(it))
    };
    let tools: Vec<[Vec<String>; 3]> = tools.iter().map(fields).collect();

    let mut index = Index::new();
    for (field, weight) in WEIGHTS.into_iter().enumerate() {
        let total: usize = tools.iter().map(|tool| tool[field].len()).sum();
        for (position, tool) in tools.iter().enumerate() {
            // A long text has more words by chance, so each of them counts for less.
            let length = (tool[field].len() * tools.len()) as f64 / total.max(1) as f64;
            for stem in &tool[field] {
                let uses = index.entry(stem.clone()).or_default().entry(position).or_default();
                *uses += weight / (0.5 + 0.5 * length);
            }
        }
    }
    index
}

/// The names, descriptions and choices of a tool's arguments, however deep.
fn argument_text(schema: &Value) -> String {
    let (mut text, mut waiting) = (Vec::new(), vec![schema]);
    while let Some(schema) = waiting.pop() {
        text.extend(schema["description"].as_str());
        text.extend(schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str));
        for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
            text.push(name);
            waiting.push(inner);
        }
        waiting.extend(schema.get("items"));
        for keyword in ["anyOf", "oneOf", "allOf"] {
            waiting.extend(schema[keyword].as_array().into_iter().flatten());
        }
    }
    text.join(" ")
}
