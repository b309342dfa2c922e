//! Which files may have hooks. They add up: none takes the place of another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use config::{Document, Variables};
use serde_json::{Map, Value};

use super::HookFile;
use super::read::Reader;
use crate::{Owner, Place, Places};

/// Every file that says something about hooks, or that has a warning about them. A file that cannot
/// be understood is an error, since a hook in it may be what keeps the user safe.
pub fn find(places: &Places) -> Result<Vec<HookFile>> {
    let (mut files, mut seen) = (Vec::new(), Vec::new());
    let mut is_new = |path: &Path| {
        let real = disk::real_path(path).unwrap_or_else(|_| path.to_owned());
        let is_new = !seen.contains(&real);
        seen.push(real);
        is_new
    };
    for path in places.named.iter().filter(|path| is_new(path)) {
        let place = of_named(places, path);
        files.push(Reader::new(places, &place, &Document::read(path)?).settings()?);
    }
    // The user's come first. A project's link to one of them must not make it wait for consent.
    let of = |owner| places.iter().filter(move |place| place.owner == owner);
    for place in of(Owner::User).chain(of(Owner::Project)) {
        if place.plugin.is_some() {
            files.extend(in_plugin(places, place)?);
        }
        for path in place.settings.iter().filter(|path| is_new(path)) {
            if let Some(document) = Document::read_if_present(path)? {
                files.push(Reader::new(places, place, &document).settings()?);
            }
        }
        files.extend(misnamed(places, place));
    }
    files.retain(|file| !file.hooks.is_empty() || file.disables_all || !file.warnings.is_empty());
    Ok(files)
}

/// The events for which a plugin has hooks, and all that is left out or broken.
pub fn of_plugin(places: &Places, place: &Place) -> (Vec<String>, Vec<String>) {
    let files = match in_plugin(places, place) {
        Ok(files) => files,
        Err(error) => return (Vec::new(), vec![format!("{error:#}")]),
    };
    let is_used = |event: &_| files.iter().flat_map(|it| &it.hooks).any(|it| it.event == *event);
    let events = super::Event::ALL.into_iter().filter(is_used).map(|event| event.to_string());
    (events.collect(), files.iter().flat_map(|file| file.warnings.clone()).collect())
}

/// Where hooks and their scripts are looked for, whether or not anything is there yet.
pub fn places_to_protect(places: &Places) -> Vec<PathBuf> {
    let in_place = |place: &Place| match &place.plugin {
        // The folder is the user's work. To ask before every write to it would help nobody.
        Some(_) if places.project().starts_with(&place.root) => vec![place.root.join("hooks")],
        Some(_) => vec![place.root.clone()],
        None => [place.settings.clone(), vec![place.root.join("hooks")]].concat(),
    };
    places.iter().flat_map(in_place).collect()
}

/// From each server that came with a plugin to that plugin's name, which Claude Code puts into
/// its tools' names. Whoever starts the servers says what is wrong with them.
pub fn servers_of_plugins(places: &Places) -> BTreeMap<String, String> {
    let mut plugins = BTreeMap::new();
    for place in places.iter() {
        let Some(plugin) = &place.plugin else { continue };
        let variables = Variables::new(places.project()).in_plugin(&place.root);
        let inline = plugin.manifest.as_ref().map(|it| it.servers_under("mcpServers", &variables));
        let beside = Document::read(&place.root.join(".mcp.json"));
        let beside = beside.and_then(|file| file.servers(&variables));
        for server in inline.into_iter().chain([beside]).flatten().flatten() {
            plugins.entry(server.name).or_insert_with(|| plugin.name.clone());
        }
    }
    plugins
}

/// A file that the user names is the user's. If it is also the project's, it is still for its folder.
fn of_named(places: &Places, path: &Path) -> Place {
    let real = disk::real_path(path).ok();
    let own = places.iter().find(|place| place.settings.iter().any(|it| Some(it) == real.as_ref()));
    let (root, serves) = (places.home().to_owned(), own.and_then(|place| place.serves.clone()));
    Place { root, owner: Owner::User, plugin: None, serves, settings: Vec::new() }
}

/// A file that has only a warning, if hooks were probably put where they are not looked for.
fn misnamed(places: &Places, place: &Place) -> Option<HookFile> {
    let (meant, slips) = match &place.plugin {
        Some(_) => ("hooks/hooks.json", ["hooks/hooks.json.txt", "hooks/hook.json"]),
        None if place.settings.is_empty() => return None,
        None => ("settings.json", ["settings.json.txt", "setting.json"]),
    };
    let path = slips.into_iter().map(|slip| place.root.join(slip)).find(|path| path.is_file())?;
    let warnings = vec![format!("{} is not read. Call it {meant}.", places.show(&path))];
    let (owner, terms, hooks) = (place.owner, Value::Null, Vec::new());
    Some(HookFile { path, owner, terms, hooks, disables_all: false, warnings })
}

/// `hooks/hooks.json`, and whatever the manifest has under `hooks`: a path, the hooks themselves,
/// or a list of either.
fn in_plugin(places: &Places, place: &Place) -> Result<Vec<HookFile>> {
    let (mut files, mut documents) = (Vec::new(), Vec::new());
    documents.extend(Document::read_if_present(&place.root.join("hooks").join("hooks.json"))?);

    if let Some(manifest) = place.plugin.as_ref().and_then(|plugin| plugin.manifest.as_ref()) {
        let declared = manifest.get::<Map<String, Value>>()?.remove("hooks").unwrap_or_default();
        let entries: Vec<(Vec<String>, &Value)> = match &declared {
            Value::Null => Vec::new(),
            Value::Array(list) => {
                (0..).map(|n| vec!["hooks".into(), n.to_string()]).zip(list).collect()
            }
            one => vec![(vec!["hooks".into()], one)],
        };
        let mut inline = Reader::new(places, place, manifest);
        for (keys, entry) in entries {
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            match entry {
                Value::String(path) => {
                    let path = disk::real_path(&place.root.join(path))?;
                    let outside = manifest.error(&keys, "this file is outside the plugin");
                    ensure!(path.starts_with(&place.root), outside);
                    let is_it = |it: &Document| disk::real_path(it.path()).is_ok_and(|p| p == path);
                    if !documents.iter().any(is_it) {
                        documents.push(Document::read(&path)?);
                    }
                }
                Value::Object(fields) => match fields.get("hooks") {
                    Some(events) => inline.events(&[&keys[..], &["hooks"]].concat(), events)?,
                    None => inline.events(&keys, entry)?,
                },
                _ => bail!(manifest.error(&keys, "expected the path of a file, or an object")),
            }
        }
        files.push(inline.finish(declared));
    }
    for document in &documents {
        files.push(Reader::new(places, place, document).settings()?);
    }
    Ok(files)
}
