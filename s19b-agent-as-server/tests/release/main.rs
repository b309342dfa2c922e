//! What a release stored must open whole.
//!
//! `0.1.0/home` was written by that release's binaries, for a project in `/tmp/release/project`.
//! `answers.jsonl` is what its `serve agent` said of the journal. Never edit or refresh them.

mod consent_and_servers;
mod journal;
mod tokens;

use serde_json::Value;
use testing::Program;

fn s19b() -> Program {
    Program::new(env!("CARGO_BIN_EXE_s19b-agent-as-server")).env("BROWSER", "")
}

fn store(program: &Program, name: &str, text: &str) {
    disk::write_atomic(&program.home().join(name), text.as_bytes()).unwrap();
}

fn stored(program: &Program, name: &str) -> String {
    std::fs::read_to_string(program.home().join(name)).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in:\n{text}"))
}

/// Today may have more fields than the release had, but none fewer and none different.
fn assert_holds(today: &Value, release: &Value, place: &str) {
    match (today, release) {
        (Value::Object(today), Value::Object(release)) => {
            for (key, value) in release {
                let place = format!("{place}.{key}");
                let kept = today.get(key).unwrap_or_else(|| panic!("{place} is lost"));
                assert_holds(kept, value, &place);
            }
        }
        (Value::Array(today), Value::Array(release)) => {
            assert_eq!(today.len(), release.len(), "the length of {place}");
            for (index, (kept, value)) in today.iter().zip(release).enumerate() {
                assert_holds(kept, value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(today, release, "{place}"),
    }
}
