//! The `permissions` object of a settings file. All else in the file is left for other readers.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use config::Document;
use serde_json::{Map, Value, json};

use crate::restrictions;
use crate::rule::Rule;
use crate::shown::show;

const KEYS: [&str; 4] = ["allow", "ask", "deny", "defaultMode"];
const NO_BYPASS: &str = "disableBypassPermissionsMode";

/// One settings file. It stays as JSON, so that one bad rule need not cost the others.
pub struct Settings {
    file: Document,
    permissions: Value,
    /// The other top-level keys.
    others: Map<String, Value>,
    root: PathBuf,
    /// What its relative paths start from. A deny or ask rule holds from each, and an allow rule
    /// from the first.
    bases: Vec<PathBuf>,
    /// What a leading `/` means in its paths.
    source: PathBuf,
    /// Whether its encoding is a guess. A deny rule that was misread would stop nothing.
    is_guessed: bool,
}

/// One list of rules from a file.
#[derive(Default)]
pub struct List {
    /// The rules that could be read.
    pub rules: Vec<Rule>,
    /// What is wrong with each of the others, and where.
    pub errors: Vec<config::Error>,
}

impl Settings {
    /// Takes a file, the workspace, and the folders that its rules are about.
    pub(crate) fn new(file: Document, root: &Path, bases: &[&Path]) -> Result<Self> {
        let mut top: Map<String, Value> = file.get()?;
        // Either slip would leave every deny rule unread, and nobody the wiser.
        if let Some(key) = KEYS.into_iter().find(|key| top.contains_key(*key)) {
            bail!(file.error(&[key], format!(r#"put "{key}" inside "permissions": {{...}}"#)));
        }
        let misspelt = |key: &&String| *key != "permissions" && top[*key].get("deny").is_some();
        if let Some(key) =
            top.keys().find(|key| key.to_lowercase().starts_with("perm") && misspelt(key))
        {
            bail!(file.error(&[key], r#"spell this key "permissions""#));
        }
        let permissions = top.remove("permissions").filter(|value| !value.is_null());
        let permissions = permissions.unwrap_or(json!({}));
        if !permissions.is_object() {
            bail!(file.error(&["permissions"], r#"expected an object, such as {"deny": []}"#));
        }
        let near = |key: &str, right: &str| {
            key != right && key.trim().to_lowercase().starts_with(&right[..3])
        };
        for key in permissions.as_object().into_iter().flat_map(Map::keys) {
            if let Some(right) = ["deny", "ask"].into_iter().find(|right| near(key, right)) {
                bail!(file.error(&["permissions", key], format!(r#"spell this key "{right}""#)));
            }
        }
        let path = std::path::absolute(file.path())?;
        let source = path.ancestors().skip(1).find(|folder| !is_settings_folder(folder));
        let source = disk::real_path(source.unwrap_or(&path))?;
        let is_guessed =
            disk::read_text(&path, u64::MAX).is_ok_and(|it| it.encoding.guessed().is_some());
        let mut bases: Vec<_> = bases.iter().map(PathBuf::from).collect();
        bases.dedup();
        Ok(Self {
            file,
            permissions,
            others: top,
            root: root.to_owned(),
            bases,
            source,
            is_guessed,
        })
    }

    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The file, for a message.
    pub fn name(&self) -> String {
        show(self.path(), &self.root)
    }

    /// Whether its mode is `plan`.
    pub fn wants_plan(&self) -> bool {
        self.get("defaultMode")
            .as_str()
            .is_some_and(|mode| mode.trim().eq_ignore_ascii_case("plan"))
    }

    /// Whether it takes the mode `bypass` away.
    pub fn forbids_bypass(&self) -> bool {
        let values = [Some(self.get(NO_BYPASS)), self.others.get(NO_BYPASS)];
        values.into_iter().flatten().any(|value| !value.is_null() && value != false)
    }

    /// The value of one key under `permissions`, or null.
    pub fn get(&self, key: &str) -> &Value {
        &self.permissions[key]
    }

    /// An error that points at one key under `permissions`.
    pub fn error(&self, key: &str, message: &str) -> config::Error {
        self.file.error(&["permissions", key], message)
    }

    /// A warning for each key under `permissions` that means nothing to us, and for each key
    /// beside it that restricts another host, and that is not among those `obeyed` elsewhere in
    /// this program.
    pub fn unknown_keys(&self, obeyed: &[&str]) -> Vec<config::Error> {
        let keys = self.permissions.as_object().into_iter().flat_map(Map::keys);
        let warning = |key| format!("\"{key}\" is ignored; the keys are {}", KEYS.join(", "));
        // It grants, and to go without it only means more questions.
        let known =
            |key: &str| KEYS.contains(&key) || [NO_BYPASS, "additionalDirectories"].contains(&key);
        let unknown = keys.filter(|key| !known(key));
        let others = self.others.iter().filter(|(key, _)| !obeyed.contains(&key.as_str()));
        let restricting = others.filter_map(|(key, value)| {
            let is_obeyed = key == NO_BYPASS || restrictions::as_rules(key, value).is_some();
            let advice = restrictions::advice(key, value).filter(|_| !is_obeyed)?;
            Some(self.file.error(&[key], format!("\"{key}\" is ignored. {advice}.")))
        });
        unknown.map(|key| self.error(key, &warning(key))).chain(restricting).collect()
    }

    /// Reads `allow`, `ask` or `deny`.
    pub fn list(&self, key: &str) -> List {
        let mut list = List::default();
        let entries = self.get(key).as_array();
        if entries.is_none() && !self.get(key).is_null() {
            list.errors.push(self.error(key, r#"expected a list, such as ["Read(.env)"]"#));
        }
        for (index, entry) in entries.into_iter().flatten().enumerate() {
            let error =
                |message| self.file.error(&["permissions", key, &index.to_string()], message);
            match entry.as_str().map(|text| self.readings(text, key == "allow")) {
                Some(Ok(rules)) => list.rules.extend(rules),
                Some(Err(problem)) => list.errors.push(error(format!("{problem:#}"))),
                None => list.errors.push(error("a rule must be a string".into())),
            }
        }
        for (other, value) in self.others.iter().filter(|_| key == "deny") {
            for text in restrictions::as_rules(other, value).unwrap_or_default() {
                match self.readings(&text, false) {
                    Ok(rules) => list.rules.extend(rules),
                    Err(problem) => {
                        list.errors.push(self.file.error(&[other], format!("{problem:#}")))
                    }
                }
            }
        }
        list
    }

    fn readings(&self, text: &str, allows: bool) -> Result<Vec<Rule>> {
        ensure!(
            !self.is_guessed || text.is_ascii(),
            "this rule may be misread; save the file as UTF-8"
        );
        let parse = if allows { Rule::to_allow } else { Rule::to_stop };
        let read = |base| Ok(parse(text, base, &self.source)?.found_in(&self.name()));
        let others = self.bases[1..].iter().filter(|_| !allows && text.contains('/'));
        let others = others.map(|base| read(base).map(Rule::quiet));
        [read(&self.bases[0])].into_iter().chain(others).collect()
    }
}

/// Rules in a project's settings folder are about the project.
fn is_settings_folder(folder: &Path) -> bool {
    folder.ends_with(".agent") || folder.ends_with(".claude")
}
