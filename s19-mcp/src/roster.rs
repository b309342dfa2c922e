//! The ten tools of the two bundled servers, and one call of each for `payoff` to drive.

use s01_loop::payoff::Probe;
use serde_json::json;

/// The manifest that starts `files` and `text`.
pub const MANIFEST: &str = include_str!("../plugins/bundled/.claude-plugin/plugin.json");

/// A probe for each tool of `files` and `text`.
pub fn probes() -> Vec<Probe> {
    let on_notes = |tool, arguments, expected| {
        Probe::new(tool, arguments, expected).before("notes.txt", Some("pelican-42"))
    };
    let write = json!({"path": "notes.txt", "content": "heron"});
    let edit = json!({"path": "notes.txt", "old_text": "42", "new_text": "43"});
    let query = json!({"json": r#"{"tls": {"on": true, "port": 443}}"#, "pointer": "/tls"});
    vec![
        on_notes("mcp__files__read_file", json!({"path": "notes.txt"}), "pelican-42"),
        on_notes("mcp__files__write_file", write, "Wrote 5").after("notes.txt", Some("heron")),
        on_notes("mcp__files__edit_file", edit, "Edited").after("notes.txt", Some("pelican-43")),
        on_notes("mcp__files__list_files", json!({}), "notes.txt"),
        on_notes("mcp__files__search_files", json!({"text": "can-4"}), "notes.txt:1: pelican-42"),
        Probe::new("mcp__text__count", json!({"text": "to be or not"}), "words: 4, characters: 12"),
        Probe::new("mcp__text__diff", json!({"old": "a\nb\n", "new": "a\nc\n"}), " a\n-b\n+c"),
        Probe::new("mcp__text__sha256", json!({"text": "abc"}), "ba7816bf8f01cfea414140de5dae2223"),
        Probe::new("mcp__text__extract", json!({"text": "a1 b22", "pattern": r"\d+"}), "1\n22"),
        Probe::new("mcp__text__query_json", query, r#"{"on":true,"port":443}"#),
    ]
}
