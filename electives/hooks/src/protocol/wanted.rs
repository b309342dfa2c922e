//! Whether a hook is for this moment: its event, its matcher and its `if` must all fit.

use anyhow::{Context, Result};
use plugin_files::hooks::Hook;
use s01_loop::Workspace;
use s02_tools::Effect;
use s07_permissions::{Mode, Policy, Verdict};

use super::{Call, Moment};

/// Hooks, in the order in which they were found.
pub(crate) struct Wanted {
    /// Each with its `if`, as the only rule of a policy.
    hooks: Vec<(Hook, Option<Policy>)>,
}

impl Wanted {
    /// Fails if an `if` is not a rule.
    pub(crate) fn new(hooks: Vec<Hook>, workspace: &Workspace) -> Result<Self> {
        let with_rule = |hook: Hook| {
            let policy = |rule| Policy::new(workspace, Mode::Bypass).deny(rule);
            let policy = hook.only_if.as_deref().map(policy).transpose();
            Ok((hook.clone(), policy.with_context(|| format!("{}: \"if\"", hook.at))?))
        };
        Ok(Self { hooks: hooks.into_iter().map(with_rule).collect::<Result<_>>()? })
    }

    /// Every one.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().map(|(hook, _)| hook)
    }

    /// Those to run now. The same command in two settings files runs once.
    pub(crate) fn at(&self, moment: &Moment<'_>) -> Vec<&Hook> {
        let mut wanted: Vec<&Hook> = Vec::new();
        for (hook, rule) in self.hooks.iter().filter(|(hook, _)| hook.event == moment.event()) {
            let fits = match (moment, moment.call()) {
                (Moment::SessionStart { source }, _) => hook.matcher.fits(source, &[]),
                (_, Some(call)) => {
                    hook.matcher.fits(&call.tool_name, &call.aliases)
                        && rule.as_ref().is_none_or(|rule| may_catch(hook, rule, call))
                }
                _ => true,
            };
            if fits && !wanted.iter().any(|first| is_same(first, hook)) {
                wanted.push(hook);
            }
        }
        wanted
    }
}

fn is_same(one: &Hook, other: &Hook) -> bool {
    (&one.command, &one.args, &one.variables, one.blocks_on_failure)
        == (&other.command, &other.args, &other.variables, other.blocks_on_failure)
}

/// In doubt the hook runs, and can look for itself.
fn may_catch(hook: &Hook, rule: &Policy, call: &Call) -> bool {
    let verdict = rule.judge(&call.ours.name, &call.effect).verdict;
    let tool = hook.only_if.as_deref().and_then(|rule| rule.split('(').next()).unwrap_or_default();
    // To the gate, `Edit(a)` is also about the line `echo > a`. To a hook it is about editing tools.
    match (tool.trim(), &call.effect) {
        ("Bash" | "bash", Effect::Run(_)) | (_, Effect::Remote { .. } | Effect::Unknown) => {
            verdict != Verdict::Allow
        }
        ("Read", Effect::Write { .. } | Effect::Run(_)) => false,
        ("Edit" | "Write" | "MultiEdit", Effect::Run(_)) => false,
        _ => verdict == Verdict::Deny,
    }
}
