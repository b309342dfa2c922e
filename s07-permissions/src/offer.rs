//! The decision in reverse: which rules would let a call run? A question offers them as "always".

use std::path::Path;

use rules::{Act, Rule};
use s02_tools::Effect;

use crate::{Policy, Verdict, acts::acts};

/// Writes a rule that allows an act.
type Writer = fn(&Act, &Path) -> Option<String>;

impl Policy {
    /// The narrowest rules that would let this call run unasked, or none if no rules can.
    pub fn rules_to_allow(&self, tool: &str, effect: &Effect) -> Vec<String> {
        self.rules_for(tool, effect, Rule::narrowest)
    }

    pub(crate) fn rules_for(&self, tool: &str, effect: &Effect, write: Writer) -> Vec<String> {
        let stops = |policy: &Self, act: &Act| {
            policy.decide(act).is_some_and(|decision| decision.verdict != Verdict::Allow)
        };
        let (mut trial, mut rules) = (self.clone(), Vec::new());
        for act in acts(tool, effect, &self.root) {
            if stops(&trial, &act) {
                // Each rule is tried before it is offered: it would lose to an ask rule, for one.
                let Some(rule) = write(&act, &self.root) else { return Vec::new() };
                match trial.allow(&rule) {
                    Ok(wider) if !stops(&wider, &act) => trial = wider,
                    _ => return Vec::new(),
                }
                rules.push(rule);
            }
        }
        rules
    }
}
