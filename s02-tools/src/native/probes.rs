//! One call of each native tool, for `payoff` to drive.

use s01_loop::payoff::Probe;
use serde_json::json;

/// A probe for each tool of `native_tools`. It checks the files as well as the reply.
pub fn native_probes() -> Vec<Probe> {
    let edit = json!({"path": "old.txt", "old_text": "41", "new_text": "42"});
    vec![
        Probe::new("read_file", json!({"path": "notes.txt"}), "pelican-42")
            .before("notes.txt", Some("pelican-42")),
        Probe::new("write_file", json!({"path": "new.txt", "content": "heron"}), "Wrote 5 bytes")
            .before("new.txt", None)
            .after("new.txt", Some("heron")),
        Probe::new("edit_file", edit, "Edited old.txt")
            .before("old.txt", Some("pelican-41"))
            .after("old.txt", Some("pelican-42")),
        Probe::new("bash", json!({"command": "echo $((6 * 7))"}), "42")
            .skip(process::find_bash().err().map(|error| format!("{error:#}"))),
    ]
}
