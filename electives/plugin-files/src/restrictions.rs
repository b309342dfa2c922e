//! A file may limit itself in a way that we cannot obey. To load it all the same would give it the
//! very power that its author took away, so it is left out.

use anyhow::{Result, bail, ensure};

use crate::front_matter::{FrontMatter, plain};

const TO_LOAD: &str = "To load it without that limit, delete the key";

/// Hooks of its own are not run. That matters if one of them could stop a call.
pub(crate) fn refuse_guards(front: &FrontMatter) -> Result<()> {
    let has_hooks = front.keys().any(|key| ["hook", "hooks"].contains(&plain(key).as_str()));
    let written = plain(&front.written);
    ensure!(
        !has_hooks || !(written.contains("pretooluse") || written.contains("permissionrequest")),
        "it has a guard under `hooks`, which is not run from there. Move that to a settings file"
    );
    Ok(())
}

/// Fails if a key that nobody has read is a slip for one of `known`, or has one of `words` in it.
pub(crate) fn refuse_unread(front: &FrontMatter, known: &[&str], words: &[&str]) -> Result<()> {
    for written in front.keys() {
        let (key, written) = (plain(written), disk::head(written, 60));
        let is_slip = |known: &&&str| {
            let known = plain(known);
            key.len() < 60 && strsim::damerau_levenshtein(&key, &known) <= 1 + known.len() / 12
        };
        if let Some(known) = known.iter().find(is_slip) {
            bail!("`{written}` looks like a limit; if you mean `{known}`, spell it so");
        }
        if words.iter().any(|word| key.contains(word)) {
            bail!("`{written}` looks like a limit, and is not supported. {TO_LOAD}");
        }
    }
    Ok(())
}

/// Fails, since `limit` cannot be obeyed.
pub(crate) fn refuse(limit: &str) -> Result<()> {
    bail!("{limit} cannot be obeyed here. {TO_LOAD}")
}
