//! Where rules come from: the user's settings, the project's, and the command line.
//!
//! A project's file came with the checkout, and anyone may have written it. It can tighten the
//! policy at once. It can loosen it only after the user has agreed.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use config::{Consent, Document};
use s01_loop::Workspace;
use serde_json::{Value, json};

use crate::{Mode, Policy, Verdict, act::show};

const PROJECT_FILE: &str = ".agent/settings.json";
const KEYS: [&str; 4] = ["allow", "ask", "deny", "defaultMode"];

/// The command line's part of the policy.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "permissions")]
pub struct Flags {
    /// What happens to a call that no rule mentions
    #[arg(long, global = true, value_name = "M")]
    pub mode: Option<Mode>,
    /// Run such calls unasked, e.g. 'Bash(cargo test *)' or 'Edit(src/**)'. Repeatable
    #[arg(long, global = true, value_name = "RULE")]
    pub allow: Vec<String>,
    /// Always ask before such calls. Repeatable
    #[arg(long, global = true, value_name = "RULE")]
    pub ask: Vec<String>,
    /// Never run such calls, e.g. 'Read(.env)'. Repeatable
    #[arg(long, global = true, value_name = "RULE")]
    pub deny: Vec<String>,
    /// Also take rules from this file, and trust it. Repeatable
    #[arg(long, global = true, value_name = "FILE")]
    pub settings: Vec<PathBuf>,
}

impl Flags {
    /// Gathers the rules from every source. The lists add up, and the last mode named wins.
    pub async fn policy(&self, workspace: &Workspace) -> Result<Policy> {
        let mut policy = Policy::new(workspace, Mode::Default);
        let home = config::home()?;
        if let Some(file) = Document::read_if_present(&home.join("settings.json"))? {
            Settings::new(file)?.trust(&mut policy)?;
        }

        let project = workspace.root().join(PROJECT_FILE);
        let is_project =
            |path: &PathBuf| disk::real_path(path).ok() == disk::real_path(&project).ok();
        let is_trusted = self.settings.iter().chain([&home.join("settings.json")]).any(is_project);
        if let Some(file) = Document::read_if_present(&project)?.filter(|_| !is_trusted) {
            let settings = Settings::new(file)?;
            settings.tighten(&mut policy)?;
            if settings.has_consent(&home).await? {
                settings.loosen(&mut policy)?;
            }
        }

        for path in &self.settings {
            Settings::new(Document::read(path)?)?.trust(&mut policy)?;
            policy = policy.protect(path);
        }
        let lists =
            [(Verdict::Deny, &self.deny), (Verdict::Ask, &self.ask), (Verdict::Allow, &self.allow)];
        for (verdict, rules) in lists {
            for rule in rules {
                policy.add(verdict, rule, workspace.root()).map_err(terminal::usage)?;
            }
        }
        policy.mode = self.mode.unwrap_or(policy.mode);
        Ok(policy)
    }
}

/// One settings file. It stays as JSON, so that one bad allow rule need not cost the others.
struct Settings {
    file: Document,
    permissions: Value,
    /// What a leading `/` means in its paths.
    folder: PathBuf,
}

impl Settings {
    fn new(file: Document) -> Result<Self> {
        let mut top: serde_json::Map<String, Value> = file.get()?;
        if let Some(key) = KEYS.into_iter().find(|key| top.contains_key(*key)) {
            bail!(file.error(&[key], format!(r#"put "{key}" inside "permissions": {{...}}"#)));
        }
        let permissions = top.remove("permissions").unwrap_or(json!({}));
        let Some(entries) = permissions.as_object() else {
            bail!(file.error(&["permissions"], r#"expected an object, such as {"deny": []}"#));
        };
        for key in entries.keys().filter(|key| !KEYS.contains(&key.as_str())) {
            let place = file.locate(&["permissions", key]);
            terminal::warn(format!(
                "{place}: \"{key}\" is ignored; the keys are {}",
                KEYS.join(", ")
            ));
        }
        let path = std::path::absolute(file.path())?;
        let folder = path.ancestors().skip(1).find(|folder| !folder.ends_with(".agent"));
        Ok(Self { folder: disk::real_path(folder.unwrap_or(&path))?, file, permissions })
    }

    fn trust(&self, policy: &mut Policy) -> Result<()> {
        self.tighten(policy)?;
        self.loosen(policy)
    }

    /// To go on without one of these would be to run what the user has forbidden.
    fn tighten(&self, policy: &mut Policy) -> Result<()> {
        let errors =
            [self.load("deny", Verdict::Deny, policy), self.load("ask", Verdict::Ask, policy)];
        errors.into_iter().flatten().next().map_or(Ok(()), |error| Err(error.into()))
    }

    /// To go on without one of these only means more questions.
    fn loosen(&self, policy: &mut Policy) -> Result<()> {
        for error in self.load("allow", Verdict::Allow, policy) {
            terminal::warn(format!("{error}. It is skipped."));
        }
        let error = |text| self.file.error(&["permissions", "defaultMode"], text);
        policy.mode = match &self.permissions["defaultMode"] {
            Value::Null => policy.mode,
            mode if mode == "auto" || mode == "dontAsk" => {
                terminal::warn(error("this agent has no such mode, and uses default instead"));
                Mode::Default
            }
            mode => Mode::from_str(mode.as_str().unwrap_or_default(), true).map_err(|_| {
                error("the modes are default, acceptEdits, plan and bypassPermissions")
            })?,
        };
        Ok(())
    }

    /// Adds each good rule of one list, and returns what is wrong with the others.
    fn load(&self, list: &str, verdict: Verdict, policy: &mut Policy) -> Vec<config::Error> {
        let rules = match &self.permissions[list] {
            Value::Null => return Vec::new(),
            Value::Array(rules) => rules,
            _ => return vec![self.file.error(&["permissions", list], "expected a list of rules")],
        };
        let name = show(self.file.path(), &policy.root);
        let mut errors = Vec::new();
        for (index, text) in rules.iter().enumerate() {
            let keys = ["permissions", list, &index.to_string()];
            match text.as_str().map(|text| policy.add(verdict, text, &self.folder)) {
                Some(Ok(rule)) => rule.label += &format!(" in {name}"),
                Some(Err(error)) => errors.push(self.file.error(&keys, format!("{error:#}"))),
                None => errors.push(self.file.error(&keys, "a rule must be a string")),
            }
        }
        errors
    }

    /// Consent is kept outside the project, and is for this very content: a change asks again.
    async fn has_consent(&self, home: &Path) -> Result<bool> {
        let (allow, mode) = (&self.permissions["allow"], &self.permissions["defaultMode"]);
        if mode.is_null() && (allow.is_null() || *allow == json!([])) {
            return Ok(false);
        }
        let wanted = json!({"allow": allow, "defaultMode": mode});
        let consent = Consent::open(home)?;
        if consent.has(self.file.path(), "permissions", &wanted) {
            return Ok(true);
        }
        let question =
            format!("{PROJECT_FILE} wants to loosen the rules. Do you trust this project?");
        let choices = [('y', "yes, until these settings change"), ('n', "no")];
        if terminal::choose(&question, &format!("{wanted:#}"), &choices).await == Some('y') {
            consent.give(self.file.path(), "permissions", &wanted)?;
            return Ok(true);
        }
        terminal::warn(format!(
            "The allow rules and mode in {PROJECT_FILE} are skipped, since you have not agreed to \
             them. Agree at a terminal, or name that file with --settings."
        ));
        Ok(false)
    }
}
