//! An entry that was found in the workspace runs only with consent, and the consent is for that
//! entry exactly as written. Change one argument, and it has to be given again.

use std::path::Path;

use anyhow::Result;
use config::Consent;

use super::Entry;

/// Asks about each entry that would be started if it were trusted. `in_use` are those that run.
pub(crate) async fn ask_where_it_matters(
    entries: &mut [Entry],
    in_use: &[&Entry],
    home: &Path,
) -> Result<()> {
    let mut settled = std::collections::HashSet::new();
    for entry in entries {
        // "Yes, this once" lasts for the whole run, reloads included.
        entry.trusted |= in_use.iter().any(|old| old.trusted && old.config == entry.config);

        let matters = !entry.config.disabled && !settled.contains(&entry.config.name);
        if !entry.trusted && matters {
            entry.trusted = s19_mcp::agreed_to(&entry.config, home).await?;
        }
        if entry.trusted {
            settled.insert(entry.config.name.clone());
        }
    }
    Ok(())
}

/// Stores the user's consent to an entry, or takes it back.
pub(crate) fn set(home: &Path, entry: &Entry, trusted: bool) -> Result<()> {
    let (consent, config) = (Consent::open(home)?, &entry.config);
    match trusted {
        true => consent.give(&config.file, &config.name, &config.terms()),
        false => consent.revoke(&config.file, &config.name),
    }
}
