//! `pins.json`, in the user's own folder. It holds whole definitions and not hashes, since a hash
//! cannot say what has changed.

use std::collections::{BTreeMap, HashSet};
use std::path::{self, Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use config::{ServerEntry, Store};
use models::ToolSpec;
use serde::{Deserialize, Serialize};

/// What a server tells a model before any tool is called.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) instructions: Option<String>,
    pub(crate) tools: BTreeMap<String, ToolSpec>,
}

/// What we remember of one server.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub(crate) trusted: Offer,
    /// The changed offer that the user was last shown.
    pub(crate) held_back: Option<Offer>,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// By config file, and then by name: two projects may each have a `database`.
    files: BTreeMap<String, BTreeMap<String, Pin>>,
}

pub(crate) struct Pins {
    store: Store<Stored>,
    said: Mutex<HashSet<String>>,
}

impl Offer {
    pub(crate) fn new(instructions: Option<String>, tools: &[ToolSpec]) -> Self {
        let tools = tools.iter().map(|tool| (tool.name.clone(), tool.clone())).collect();
        Self { instructions, tools }
    }
}

impl Pins {
    /// Fails if the file is damaged. To start afresh would be to trust whatever came next.
    pub(crate) fn open(home: &Path) -> Result<Self> {
        let store = Store::new(home.join("pins.json"), 1);
        store.load()?;
        Ok(Self { store, said: Mutex::default() })
    }

    /// It is read each time, so `mcp trust` in another terminal reaches a chat that is under way.
    pub(crate) fn get(&self, server: &ServerEntry) -> Result<Option<Pin>> {
        let file = self.store.load()?.files.remove(&key(server));
        Ok(file.and_then(|mut pins| pins.remove(&server.name)))
    }

    /// Whether any config file has a pinned server of this name.
    pub(crate) fn has(&self, name: &str) -> Result<bool> {
        Ok(self.store.load()?.files.values().any(|pins| pins.contains_key(name)))
    }

    /// Replaces a server's pin with what `next` makes of it. Writes only if that differs.
    pub(crate) fn change(
        &self,
        server: &ServerEntry,
        next: impl Fn(Option<Pin>) -> Pin,
    ) -> Result<Pin> {
        match self.get(server)? {
            Some(pin) if next(Some(pin.clone())) == pin => return Ok(pin),
            Some(_) => {}
            None => {
                terminal::note(format!("First use of `{}`: it is pinned as it is.", server.name))
            }
        }
        self.store.update(|stored| {
            let pins = stored.files.entry(key(server)).or_default();
            let pin = next(pins.remove(&server.name));
            pins.insert(server.name.clone(), pin.clone());
            pin
        })
    }

    /// The tools are listed before every request, and the user needs telling only once.
    pub(crate) fn warn_once(&self, text: String) {
        if self.said.lock().expect("never held over a panic").insert(text.clone()) {
            terminal::warn(text);
        }
    }
}

/// Links are *not* followed. A server could put one in place of its config, and pass for new.
fn key(server: &ServerEntry) -> String {
    let mut tidy = PathBuf::new();
    for part in path::absolute(&server.file).as_ref().unwrap_or(&server.file).components() {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy.to_string_lossy().into_owned()
}
