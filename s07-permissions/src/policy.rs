//! The policy: three lists of rules, and a mode for all that they do not mention.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rules::{Act, Protected, Rule};
use s01_loop::Workspace;
use s02_tools::Effect;

use crate::Verdict;
use crate::acts::acts;
use crate::protected::ALWAYS;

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

/// Writes a rule that allows an act.
type Writer = fn(&Act, &Path) -> Option<String>;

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
        let protected = Protected::new(&ALWAYS, &root);
        Self { root, mode, deny: Vec::new(), ask: Vec::new(), allow: Vec::new(), protected }
    }

    /// Its mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The same rules, in another mode.
    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Adds a rule for calls that run unasked.
    pub fn allow(mut self, rule: &str) -> Result<Self> {
        self.allow.push(checked(Rule::to_allow(rule, &self.root, &self.root)?));
        Ok(self)
    }

    /// Adds a rule for calls that always ask.
    pub fn ask(mut self, rule: &str) -> Result<Self> {
        self.ask.push(checked(Rule::to_stop(rule, &self.root, &self.root)?));
        Ok(self)
    }

    /// Adds a rule for calls that never run.
    pub fn deny(mut self, rule: &str) -> Result<Self> {
        self.deny.push(checked(Rule::to_stop(rule, &self.root, &self.root)?));
        Ok(self)
    }

    /// Makes every write to this file, or into this folder, ask.
    pub fn protect(mut self, path: impl AsRef<Path>) -> Self {
        self.protected.add(path.as_ref());
        self
    }

    /// The narrowest rules that would let this call run unasked, or none if no rules can.
    pub fn rules_to_allow(&self, tool: &str, effect: &Effect) -> Vec<String> {
        self.rules_for(tool, effect, Rule::narrowest)
    }

    pub(crate) fn rules_for(&self, tool: &str, effect: &Effect, write: Writer) -> Vec<String> {
        let (mut trial, mut rules) = (self.clone(), Vec::new());
        for act in acts(tool, effect, &self.root) {
            if !trial.passes(&act) {
                // Each rule is tried before it is offered: it would lose to an ask rule, for one.
                let Some(rule) = write(&act, &self.root) else { return Vec::new() };
                match trial.allow(&rule) {
                    Ok(wider) if wider.passes(&act) => trial = wider,
                    _ => return Vec::new(),
                }
                rules.push(rule);
            }
        }
        rules
    }

    fn passes(&self, act: &Act) -> bool {
        self.decide(act).is_none_or(|decision| decision.verdict == Verdict::Allow)
    }
}

/// A misspelt rule loads, but not in silence.
pub(crate) fn checked(rule: Rule) -> Rule {
    rule.warning().into_iter().for_each(terminal::warn);
    rule
}
