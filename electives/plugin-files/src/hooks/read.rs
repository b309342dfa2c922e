//! From one file to its hooks. What is wrong is an error. What is right, but is more than we can
//! do, is left out with a warning. If that is a guard, the user takes its place.

use std::time::Duration;

use anyhow::{Result, bail};
use config::Document;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{Event, Hook, HookFile, Matcher, OnFailure};
use crate::{Place, Places};

const MAX_HOOKS: usize = 1000;
const MAX_SECONDS: f64 = 604_800.0;

/// `once` does nothing in a settings file, in Claude Code either.
const HOOK_KEYS: &str =
    "type command args timeout if shell async asyncRewake onFailure statusMessage once";

pub(super) struct Reader<'a> {
    places: &'a Places,
    place: &'a Place,
    document: &'a Document,
    hooks: Vec<Hook>,
    warnings: Vec<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(places: &'a Places, place: &'a Place, document: &'a Document) -> Self {
        Self { places, place, document, hooks: Vec::new(), warnings: Vec::new() }
    }

    /// A settings file, or a plugin's `hooks.json`.
    pub(super) fn settings(mut self) -> Result<HookFile> {
        let top = Value::Object(self.document.get::<Map<String, Value>>()?);
        // Either slip would leave every hook unread, and nobody the wiser.
        for key in top.as_object().into_iter().flat_map(Map::keys) {
            if Event::named(key).is_some() {
                bail!(
                    self.document.error(&[key], format!(r#"put "{key}" inside "hooks": {{...}}"#))
                );
            } else if key != "hooks"
                && ["hook", "hooks"].contains(&key.trim().to_lowercase().as_str())
            {
                bail!(self.document.error(&[key], r#"spell this key "hooks""#));
            }
        }
        self.events(&["hooks"], &top["hooks"])?;
        if self.place.plugin.is_some() && top["hooks"].is_null() {
            self.warn(&[], r#"this file has no hooks; they go under "hooks""#);
        }

        let off = self.field::<bool>(&[], &top, "disableAllHooks", "true or false")?;
        let disables_all = off == Some(true) && self.place.plugin.is_none();
        let terms = match disables_all {
            true => json!({"disableAllHooks": true}),
            false => top["hooks"].clone(),
        };
        Ok(HookFile { disables_all, ..self.finish(terms) })
    }

    pub(super) fn finish(self, terms: Value) -> HookFile {
        let (path, owner) = (self.document.path().to_owned(), self.place.owner);
        HookFile {
            path,
            owner,
            terms,
            hooks: self.hooks,
            disables_all: false,
            warnings: self.warnings,
        }
    }

    /// `{"PreToolUse": [...], ...}`, which is under `keys`.
    pub(super) fn events(&mut self, keys: &[&str], events: &Value) -> Result<()> {
        if !events.is_object() && !events.is_null() {
            bail!(self.document.error(keys, r#"expected an object, such as {"Stop": [...]}"#));
        }
        let mut unknown = Vec::new();
        for name in events.as_object().into_iter().flat_map(Map::keys) {
            let Some(event) = Event::named(name) else {
                if !is_comment(name) && events[name] != json!([]) {
                    unknown.push(name.as_str());
                }
                continue;
            };
            let groups = self.field::<Vec<Value>>(keys, events, name, "a list")?;
            for (index, group) in groups.iter().flatten().enumerate() {
                self.group(&[keys, &[name, &index.to_string()]].concat(), event, group)?;
            }
        }
        if !unknown.is_empty() {
            let known = Event::ALL.map(|event| event.to_string()).join(", ");
            let unknown = unknown.join(", ");
            let unknown = disk::clip(&unknown, 1000);
            self.warn(keys, &format!("hooks for {unknown} are left out. The events are {known}"));
        }
        Ok(())
    }

    /// `{"matcher": "Bash", "hooks": [...]}`
    fn group(&mut self, keys: &[&str], event: Event, group: &Value) -> Result<()> {
        let Some(hooks) = self.field::<Vec<Value>>(keys, group, "hooks", "a list")? else {
            let shape = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}"#;
            bail!(self.document.error(keys, format!("expected {shape}")));
        };
        self.warn_of_other_keys(keys, group, "matcher hooks");

        let text = self.field::<String>(keys, group, "matcher", "a string")?;
        let text = text.filter(|_| event.is_about_a_call() || event == Event::SessionStart);
        let matcher = Matcher::new(&text.unwrap_or_default());
        let matcher = matcher.map_err(|why| format!("its matcher cannot be used: {why}"));
        for (index, hook) in hooks.iter().enumerate() {
            self.hook(&[keys, &["hooks", &index.to_string()]].concat(), event, &matcher, hook)?;
        }
        Ok(())
    }

    /// `{"type": "command", "command": "./guard.sh"}`
    fn hook(
        &mut self,
        keys: &[&str],
        event: Event,
        matcher: &Result<Matcher, String>,
        hook: &Value,
    ) -> Result<()> {
        let error = |key, text: &str| self.document.error(&[keys, &[key]].concat(), text);
        let text = |key| self.field::<String>(keys, hook, key, "a string");
        let is_set = |key| self.field(keys, hook, key, "true or false").map(|it| it == Some(true));
        let args = self.field::<Vec<String>>(keys, hook, "args", "a list of strings")?;
        let (command, only_if) = (text("command")?.unwrap_or_default(), text("if")?);
        let is_configured =
            args.iter().flatten().chain([&command]).any(|word| word.contains("${user_config."));

        let is_in_background = is_set("async")? || is_set("asyncRewake")?;
        let unsupported = match text("type")?.as_deref() {
            Some("http" | "mcp_tool" | "prompt" | "agent") => {
                Some("only the type `command` is run")
            }
            Some("command") if command.trim().is_empty() => {
                bail!(error("command", r#"a hook needs a "command""#))
            }
            Some("command") if is_in_background => Some("none is run in the background"),
            Some("command") if args.is_none() && text("shell")?.is_some_and(|it| it != "bash") => {
                Some("the only shell is bash")
            }
            Some("command") if is_configured => Some("${user_config...} is not filled in"),
            Some("command") if only_if.is_some() && !event.is_about_a_call() => {
                Some(r#""if" is about a call, and this event has none"#)
            }
            Some("command") => None,
            _ => bail!(error("type", r#"expected a hook with "type": "command""#)),
        };
        let cannot_run = unsupported.map(String::from).or(matcher.clone().err());

        let usual = if event == Event::UserPromptSubmit { 30.0 } else { 600.0 };
        let seconds = self.field(keys, hook, "timeout", "a number of seconds")?.unwrap_or(usual);
        if seconds <= 0.0 || seconds > MAX_SECONDS {
            bail!(error("timeout", &format!("give seconds, above 0 and up to {MAX_SECONDS}")));
        }
        let on_failure = match text("onFailure")?.as_deref() {
            None => None,
            Some("continue") => Some(OnFailure::Continue),
            Some("block") => Some(OnFailure::Block),
            Some(_) => bail!(error("onFailure", r#"expected "continue" or "block""#)),
        };
        let status_message = text("statusMessage")?;
        // One in the background could not have stopped a call.
        let is_guard = event == Event::PreToolUse && !is_in_background;
        match &cannot_run {
            None => self.warn_of_other_keys(keys, hook, HOOK_KEYS),
            Some(why) if is_guard && on_failure != Some(OnFailure::Continue) => {
                self.warn(keys, &format!("this guard is not run, so its calls ask: {why}"));
            }
            Some(why) => {
                self.warn(keys, &format!("this {event} hook is left out: {why}"));
                return Ok(());
            }
        }
        if self.hooks.len() == MAX_HOOKS {
            bail!(
                self.document.error(keys, format!("over the limit of {MAX_HOOKS} hooks in a file"))
            );
        }
        self.hooks.push(Hook {
            at: self.at(keys),
            owner: self.place.owner,
            folder: self.place.serves.as_deref().unwrap_or(self.places.project()).to_owned(),
            cannot_run,
            event,
            matcher: matcher.clone().unwrap_or_default(),
            only_if,
            command,
            args,
            variables: self.places.variables(self.place),
            timeout: Duration::from_secs_f64(seconds),
            on_failure,
            status_message,
        });
        Ok(())
    }

    /// `object[key]`, unless that is missing or null.
    fn field<T: DeserializeOwned>(
        &self,
        keys: &[&str],
        object: &Value,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>, config::Error> {
        serde::Deserialize::deserialize(&object[key]).map_err(|_| {
            self.document.error(&[keys, &[key]].concat(), format!("\"{key}\" must be {expected}"))
        })
    }

    fn warn_of_other_keys(&mut self, keys: &[&str], object: &Value, known: &str) {
        for key in object.as_object().into_iter().flat_map(Map::keys) {
            if !is_comment(key) && known.split(' ').all(|known| known != key) {
                let text = format!("\"{}\" is ignored", disk::head(key, 100));
                self.warn(&[keys, &[key]].concat(), &text);
            }
        }
    }

    fn warn(&mut self, keys: &[&str], text: &str) {
        self.warnings.push(format!("{}: {text}.", self.at(keys)));
    }

    /// `FILE:LINE`, where a plugin's file begins with the plugin's name.
    fn at(&self, keys: &[&str]) -> String {
        let path = self.document.path();
        let real = disk::real_path(path).unwrap_or_else(|_| path.to_owned());
        let file = match (&self.place.plugin, real.strip_prefix(&self.place.root)) {
            (Some(plugin), Ok(inside)) => {
                format!("{}/{}", plugin.name, inside.to_string_lossy().replace('\\', "/"))
            }
            _ => self.places.show(path),
        };
        format!("{file}:{}", self.document.locate(keys).line)
    }
}

fn is_comment(key: &str) -> bool {
    ["//", "_comment", "$comment", "description"].iter().any(|start| key.starts_with(start))
}
