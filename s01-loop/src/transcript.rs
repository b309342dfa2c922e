//! A history as text, for demos and snapshots.

use models::{Message, Prompt};

/// Writes out a history, one numbered entry for each message.
pub fn transcript(history: &[Message]) -> String {
    let mut text = String::new();
    for (index, message) in history.iter().enumerate() {
        let (role, entries) = match message {
            Message::User(text) => ("user", vec![Prompt::from_marked(text).to_string()]),
            Message::Assistant(reply) => {
                let calls = reply.calls.iter();
                let calls = calls.map(|call| format!("{} {}", call.name, call.arguments));
                ("assistant", [reply.text.clone()].into_iter().chain(calls).collect())
            }
            Message::Results(results) => {
                let outputs = results.iter().map(|result| &result.output);
                ("results", outputs.map(|out| format!("{}: {}", out.status, out.text())).collect())
            }
        };
        let mut label = format!("[{index}] {role}");
        for line in entries.iter().flat_map(|entry| entry.lines()) {
            text += format!("{:14} {line}", std::mem::take(&mut label)).trim_end();
            text += "\n";
        }
    }
    text
}
