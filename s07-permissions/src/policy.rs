//! The policy: three lists of rules, and a mode for all that they do not mention.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use s01_loop::Workspace;
use s02_tools::Effect;

use crate::Verdict;
use crate::act::acts;
use crate::protected::Protected;
use crate::rule::{Rule, narrowest};

/// What happens to a call that no rule mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Mode {
    /// Reads inside the workspace run; all else asks
    #[default]
    #[value(alias = "manual")]
    Default,
    /// Writes inside the workspace run too
    #[value(alias = "acceptEdits")]
    AcceptEdits,
    /// All but reads are refused
    Plan,
    /// Everything runs, unless a rule stops it or it cannot be checked
    #[value(alias = "bypassPermissions")]
    Bypass,
}

/// What the user permits.
#[derive(Clone)]
pub struct Policy {
    pub(crate) root: PathBuf,
    pub(crate) mode: Mode,
    pub(crate) deny: Vec<Rule>,
    pub(crate) ask: Vec<Rule>,
    pub(crate) allow: Vec<Rule>,
    pub(crate) protected: Protected,
}

impl Policy {
    /// A policy with no rules.
    pub fn new(workspace: &Workspace, mode: Mode) -> Self {
        let root = workspace.root().to_owned();
        let protected = Protected::new(&root);
        Self { root, mode, deny: Vec::new(), ask: Vec::new(), allow: Vec::new(), protected }
    }

    /// Adds a rule for calls that run unasked.
    pub fn allow(self, rule: &str) -> Result<Self> {
        self.with(Verdict::Allow, rule)
    }

    /// Adds a rule for calls that always ask.
    pub fn ask(self, rule: &str) -> Result<Self> {
        self.with(Verdict::Ask, rule)
    }

    /// Adds a rule for calls that never run.
    pub fn deny(self, rule: &str) -> Result<Self> {
        self.with(Verdict::Deny, rule)
    }

    /// Makes every write to this file, or into this folder, ask.
    pub fn protect(mut self, path: impl AsRef<Path>) -> Self {
        self.protected.add(path.as_ref());
        self
    }

    fn with(mut self, verdict: Verdict, text: &str) -> Result<Self> {
        self.add(verdict, text, &self.root.clone())?;
        Ok(self)
    }

    pub(crate) fn add(&mut self, verdict: Verdict, text: &str, source: &Path) -> Result<&mut Rule> {
        let context = || format!("cannot use the rule `{}`", disk::clip(text, 300));
        let rule = Rule::parse(text, &self.root, source).with_context(context)?;
        let list = match verdict {
            Verdict::Deny => &mut self.deny,
            Verdict::Ask => &mut self.ask,
            Verdict::Allow => {
                rule.check_can_allow().with_context(context)?;
                &mut self.allow
            }
        };
        let index = list.len();
        list.push(rule);
        Ok(&mut list[index])
    }

    /// The narrowest rules that would let this call run unasked, or none if no rules can.
    pub fn rules_to_allow(&self, tool: &str, effect: &Effect) -> Vec<String> {
        let (mut trial, mut rules) = (self.clone(), Vec::new());
        for act in acts(tool, effect, &self.root) {
            let passes =
                |policy: &Self| policy.decide(&act).is_none_or(|d| d.verdict == Verdict::Allow);
            if passes(&trial) {
                continue;
            }
            // Each rule is tried before it is offered: it would lose to an ask rule, for one.
            let Some(rule) = narrowest(&act, &self.root) else { return Vec::new() };
            if trial.add(Verdict::Allow, &rule, &self.root).is_err() || !passes(&trial) {
                return Vec::new();
            }
            rules.push(rule);
        }
        rules
    }
}
