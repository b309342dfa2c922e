//! What a release stored must open whole.
//!
//! `0.1.1/pins.json` was written by that release's binary, with its home in `/tmp/release/home`. It
//! pinned the lab's server, and then held back a change to it. Never edit or refresh it.

use serde_json::json;
use testing::Program;

use crate::{pinned_tools, plan, with_weather};

const PINS: &str = include_str!("0.1.1/pins.json");
const FORECAST: &str = "offered: [\"mcp__weather__forecast\"]\n";

/// A pin belongs to a config file, and a test's is in a new folder.
fn as_the_release_left_it() -> Program {
    let trust = with_weather();
    let (old, new) = (json!("/tmp/release/home/mcp.json"), json!(trust.home().join("mcp.json")));
    let moved = PINS.replace(&old.to_string(), &new.to_string());
    std::fs::write(trust.home().join("pins.json"), moved).unwrap();
    trust
}

#[test]
fn what_was_pinned_is_offered_with_no_word_of_a_first_use_or_a_change() {
    let trust = as_the_release_left_it();
    plan(&trust, json!({"instructions": "Name a city."}));
    assert_eq!(pinned_tools(&trust), FORECAST);
}

#[test]
fn what_was_held_back_can_still_be_trusted() {
    let trust = as_the_release_left_it();
    let ran = trust.run(&["mcp", "trust", "weather"]);
    assert!(
        ran.stdout.contains("+ Tell the tides.") && ran.stdout.contains("+ Name a port."),
        "{ran}"
    );
    plan(&trust, json!({"instructions": "Name a port.", "description": "Tell the tides."}));
    assert_eq!(pinned_tools(&trust), FORECAST);
}
