//! Where rules come from: the user's settings, the project's, and the command line.
//!
//! A project's file came with the checkout, and anyone may have written it. It can tighten the
//! policy at once. It can loosen it only after the user has agreed.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use config::{Consent, Home, Project};
use rules::{Settings, Trust};
use s01_loop::Workspace;
use serde_json::{Value, json};

use crate::{Mode, Policy, policy::checked};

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
    /// Keys of a settings file that another part of this program obeys, such as `hooks`.
    #[arg(skip)]
    pub obeyed: Vec<&'static str>,
}

impl Flags {
    /// Gathers the rules from every source. The lists add up, and the last mode named wins, but no
    /// file that was merely found can lift another's `plan`.
    pub async fn policy(&self, workspace: &Workspace, home: &Home) -> Result<Policy> {
        let mut policy = Policy::new(workspace, Mode::Default);
        let found = Settings::found(workspace.root(), home, &self.settings)?;
        for (settings, trust) in &found {
            if *trust == Trust::AtOnce
                || *trust == Trust::AfterConsent && has_consent(settings, home).await?
            {
                policy.loosen(settings)?;
            }
        }
        found.iter().try_for_each(|(settings, _)| policy.tighten(settings, &self.obeyed))?;
        let files = Project::find(workspace.root(), home).settings_files();
        let policy = self.add_to(files.iter().fold(policy, Policy::protect))?;
        if let (Mode::Bypass, Some(file)) = (policy.mode, &policy.no_bypass) {
            return Err(terminal::usage(anyhow!(
                "{file} forbids bypass mode; pass another --mode"
            )));
        }
        Ok(policy)
    }

    /// Adds only what the command line names.
    pub fn add_to(&self, mut policy: Policy) -> Result<Policy> {
        for path in &self.settings {
            let settings = Settings::named(path, &policy.root)?;
            policy.tighten(&settings, &self.obeyed)?;
            policy.loosen(&settings)?;
            policy = policy.protect(path);
        }
        self.add_rules(policy).map_err(terminal::usage)
    }

    /// Whether these flags take anything away.
    pub fn restrict(&self) -> bool {
        self.mode.is_some_and(|mode| mode != Mode::Bypass)
            || self.deny.len() + self.ask.len() + self.settings.len() > 0
    }

    /// A flag that is accepted must hold, so a command that cannot obey these refuses them.
    pub fn refuse(&self, why: &str) -> Result<()> {
        let error = anyhow!("--mode, --deny, --ask and --settings would not hold here: {why}");
        if self.restrict() { Err(terminal::usage(error)) } else { Ok(()) }
    }

    fn add_rules(&self, mut policy: Policy) -> Result<Policy> {
        policy.mode = self.mode.unwrap_or(policy.mode);
        policy = self.deny.iter().try_fold(policy, |policy, rule| policy.deny(rule))?;
        policy = self.ask.iter().try_fold(policy, |policy, rule| policy.ask(rule))?;
        self.allow.iter().try_fold(policy, |policy, rule| policy.allow(rule))
    }
}

impl Policy {
    /// To go on without one of these rules would be to run what the user has forbidden.
    fn tighten(&mut self, settings: &Settings, obeyed: &[&str]) -> Result<()> {
        settings.unknown_keys(obeyed).into_iter().for_each(terminal::warn);
        if settings.wants_plan() {
            self.mode = Mode::Plan;
        }
        if settings.forbids_bypass() {
            self.no_bypass = Some(settings.name());
        }
        for (key, rules) in [("deny", &mut self.deny), ("ask", &mut self.ask)] {
            let list = settings.list(key);
            list.errors.into_iter().try_for_each(Err)?;
            rules.extend(list.rules.into_iter().map(checked));
        }
        Ok(())
    }

    /// To go on without one of these only means more questions.
    fn loosen(&mut self, settings: &Settings) -> Result<()> {
        let list = settings.list("allow");
        list.errors.iter().for_each(|error| terminal::warn(format!("{error}. It is skipped.")));
        self.allow.extend(list.rules.into_iter().map(checked));

        let error = |text| settings.error("defaultMode", text);
        self.mode = match settings.get("defaultMode") {
            Value::Null => self.mode,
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
}

/// Consent is kept outside the project, and is for this very content: a change asks again.
async fn has_consent(settings: &Settings, home: &Path) -> Result<bool> {
    let (allow, mode) = (settings.get("allow"), settings.get("defaultMode"));
    if (mode.is_null() || settings.wants_plan()) && (allow.is_null() || *allow == json!([])) {
        return Ok(false);
    }
    let wanted = json!({"allow": allow, "defaultMode": mode});
    let consent = Consent::open(home)?;
    if consent.has(settings.path(), "permissions", &wanted) {
        return Ok(true);
    }
    let file = settings.name();
    let question = format!("{file} wants to loosen the rules. Do you trust this project?");
    let choices = [('y', "yes, until these settings change"), ('n', "no")];
    if terminal::choose(&question, &format!("{wanted:#}"), &choices).await == Some('y') {
        consent.give(settings.path(), "permissions", &wanted)?;
        return Ok(true);
    }
    terminal::warn(format!(
        "The allow rules and mode in {file} are skipped, since you have not agreed to \
         them. Agree at a terminal, or name that file with --settings."
    ));
    Ok(false)
}
