//! A server entry is a command to run. One that was merely found is shown to the user first.

use std::path::Path;

use anyhow::Result;
use config::{Consent, ServerEntry};

/// Whether the user agrees to start this server. An "always" lasts until the entry is changed,
/// and is stored in the user's `home`, where the repository cannot write it for itself.
pub async fn agreed_to(entry: &ServerEntry, home: &Path) -> Result<bool> {
    let consent = Consent::open(home)?;
    if consent.has(&entry.file, &entry.name, &entry.terms()) {
        return Ok(true);
    }

    let (name, file) = (&entry.name, entry.file.display());
    let question = format!("{file} wants to start the server `{name}`. It will run as you.");
    let choices = [('y', "yes, this once"), ('a', "always, until it changes"), ('n', "no")];
    match terminal::choose(&question, &terminal::pretty_json(&entry.terms()), &choices).await {
        Some('y') => Ok(true),
        Some('a') => consent.give(&entry.file, name, &entry.terms()).map(|()| true),
        Some(_) => Ok(false),
        None => {
            terminal::warn(format!(
                "server `{name}` in {file} is not started, since nobody has agreed to it. \
                 Run this in a terminal, or name the file with --mcp-config or --plugin-dir"
            ));
            Ok(false)
        }
    }
}
