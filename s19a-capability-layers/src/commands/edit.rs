//! Changing an entry. The file is the user's: `config::edit` changes its text in place, so that
//! comments and other hosts' keys survive, and it writes nothing to a file that did not parse.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use config::{Consent, Document, Edit, Launch};
use reqwest::Url;
use serde_json::{Value, json};

use crate::layer1_config::{Entry, Places, Scope, own_file, read, set_version, trust};
use crate::layer5_auth::Tokens;

/// Writes a whole entry.
pub(super) fn put(places: &Places, scope: Scope, name: &str, written: &Value) -> Result<()> {
    check(places, name, written).map_err(terminal::usage)?;
    let file = own_file(places, scope).context("that scope has no file of its own")?;
    change(places, scope, &file, name, |edit, keys| edit.set(keys, written))?;
    if scope == Scope::Project {
        // To type an entry is to agree to it. Whoever clones the project will still be asked,
        // and so will this user, if the entry draws on an input's default from elsewhere in the file.
        Consent::open(&places.home)?.give(&file, name, written)?;
    }
    Ok(())
}

/// Removes an entry, and the consent to it.
pub(super) fn remove(places: &Places, entry: &Entry) -> Result<()> {
    let Entry { config, scope, .. } = entry;
    ensure!(*scope != Scope::Plugin, "`{}` belongs to a plugin; use `mcp disable`", config.name);
    change(places, *scope, &config.file, &config.name, |edit, keys| Ok(edit.remove(keys)))?;
    if entry.found { trust::set(&places.home, entry, false) } else { Ok(()) }
}

/// Tokens are filed by URL. When the last entry for a URL has gone, no command could reach them.
pub(super) fn forget_login(places: &Places, gone: &Entry) {
    let url = |entry: &Entry| match &entry.config.launch {
        Ok(Launch::Http(remote) | Launch::Sse(remote)) => remote.url.parse::<Url>().ok(),
        _ => None,
    };
    let Some(server) = url(gone) else { return };
    let mut left = Scope::ALL.into_iter().filter_map(|scope| read(places, scope).ok()).flatten();
    if left.any(|entry| url(&entry).as_ref() == Some(&server)) {
        return;
    }
    match Tokens::new(&places.home, &server).forget() {
        Ok(true) => terminal::print(format!("Logged out of `{}`.", gone.config.name)),
        Ok(false) => {}
        Err(why) => terminal::warn(format!("its tokens, if it has any, are left: {why:#}")),
    }
}

/// Switches an entry off or on, and returns the scope that says so.
pub(super) fn set_disabled(places: &Places, entry: &Entry, disabled: bool) -> Result<Scope> {
    let Entry { config, scope, .. } = entry;
    // A plugin's file is not ours to change. A local entry that does nothing wins over it.
    let off = json!({"disabled": true});
    if *scope == Scope::Plugin {
        ensure!(disabled || !config.disabled, "its plugin has switched `{}` off", config.name);
        if !disabled {
            return Ok(Scope::Plugin);
        }
        return put(places, Scope::Local, &config.name, &off).map(|()| Scope::Local);
    } else if config.written == off && !disabled {
        return remove(places, entry).map(|()| *scope);
    }

    let mut after = entry.clone();
    let fields = after.config.written.as_object_mut().context("the entry is not an object")?;
    change(places, *scope, &config.file, &config.name, |edit, keys| {
        // A switch is flipped and never removed, since a comment may stand beside it.
        let must_add = disabled && !fields.contains_key("enabled");
        for (key, value) in [("disabled", disabled), ("enabled", !disabled)] {
            if fields.contains_key(key) || (key == "disabled" && must_add) {
                fields.insert(key.into(), value.into());
                edit.set(&[keys, &[key.into()]].concat(), value)?;
            }
        }
        Ok(())
    })?;
    // The entry's text has changed, but not what it runs. Consent carries over; it is never made.
    if entry.found && entry.trusted {
        trust::set(&places.home, &after, true)?;
    }
    Ok(*scope)
}

/// `apply` is given the keys that lead to the entry, wherever this file keeps its servers.
fn change<T>(
    places: &Places,
    scope: Scope,
    file: &Path,
    name: &str,
    apply: impl FnOnce(&mut Edit, &[String]) -> Result<T>,
) -> Result<T> {
    config::edit(file, |edit| {
        edit.original().servers(&places.variables)?;
        let keys = edit.original().server_keys(name, &places.variables);
        if matches!(scope, Scope::Local | Scope::User) && keys.len() > 1 {
            set_version(edit)?;
        }
        apply(edit, &keys)
    })
}

/// Reads the new entry as the next start would, so that a slip is caught while it is fresh.
fn check(places: &Places, name: &str, written: &Value) -> Result<()> {
    let text = json!({"mcpServers": {name: written}}).to_string();
    let parsed = Document::parse(Path::new("entry"), &text)?.servers(&places.variables)?.pop();
    let parsed = parsed.with_context(|| format!("`{name}` cannot name a server"))?;
    let Err(why) = &parsed.launch else { return Ok(()) };
    let why = why.split_once(": ").map_or(why.as_str(), |(_location, why)| why);
    if text.contains("${") {
        terminal::warn(format!("`{name}` would not start now: {why}")); // It may be set later.
    } else if !parsed.disabled {
        return Err(anyhow!("`{name}` was not saved: {why}"));
    }
    Ok(())
}
