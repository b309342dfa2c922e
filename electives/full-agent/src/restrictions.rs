//! What a conversation may not do stays with it, until the user lifts that.
//!
//! The history may hold a stranger's words, which the user let in only because of a sandbox or a
//! rule. A forgotten flag must not set them free. What was *allowed* is never kept.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use rules::Stops;
use s07_permissions::{Mode, Policy};
use s19b_agent_as_server::RESTRICTIONS;
use serde::{Deserialize, Serialize};

use crate::stored;

/// How many rules a note names.
const NAMED: usize = 5;

/// What `--lift` takes.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Lift {
    /// The sandbox
    Sandbox,
    /// Plan mode. To name a mode with --mode lifts it too
    Plan,
    /// The deny and ask rules that no flag or settings file now gives
    Rules,
    /// All three
    All,
}

/// All that takes a power away.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Restrictions {
    pub(crate) sandbox: bool,
    pub(crate) plan: bool,
    rules: Stops,
}

impl Restrictions {
    pub(crate) fn of(policy: &Policy, sandbox: bool) -> Self {
        Self { sandbox, plan: policy.mode() == Mode::Plan, rules: policy.stops() }
    }

    /// Those in a conversation's folder, less what the user lifts. To go on without a file that
    /// cannot be read would be to lift them all.
    pub(crate) fn load(folder: &Path, lift: &[Lift]) -> Result<Self> {
        if lift.contains(&Lift::All) {
            return Ok(Self::default());
        }
        let Self { sandbox, plan, rules } = stored::load(&folder.join(RESTRICTIONS))
            .context("this conversation's restrictions are unknown; to drop them, add --lift all")?
            .unwrap_or_default();
        Ok(Self {
            sandbox: sandbox && !lift.contains(&Lift::Sandbox),
            plan: plan && !lift.contains(&Lift::Plan),
            rules: if lift.contains(&Lift::Rules) { Stops::default() } else { rules },
        })
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let path = folder.join(RESTRICTIONS);
        if stored::load(&path).is_ok_and(|old: Option<Self>| old.unwrap_or_default() == *self) {
            return Ok(());
        }
        if *self == Self::default() {
            return fs::remove_file(&path)
                .with_context(|| format!("cannot remove {}", path.display()));
        }
        stored::save(&path, self)
    }

    /// `policy` with these too. Tells the user of each that this run would not have had anyway.
    pub(crate) fn add_to(&self, policy: Policy) -> Result<Policy> {
        let mut rules = self.rules.clone();
        let given = policy.stops();
        rules.deny.retain(|rule| !given.deny.contains(rule));
        rules.ask.retain(|rule| !given.ask.contains(rule));

        let denied = rules.deny.iter().map(|rule| format!("deny {}", rule.text));
        let asked = rules.ask.iter().map(|rule| format!("ask {}", rule.text));
        let mut named: Vec<_> = denied.chain(asked).collect();
        if named.len() > NAMED {
            let more = named.split_off(NAMED).len();
            named.push(format!("{more} more"));
        }
        let kept = [
            (self.sandbox, "the sandbox".into(), "sandbox"),
            (self.plan && policy.mode() != Mode::Plan, "plan mode".into(), "plan"),
            (!named.is_empty(), format!("its rules ({})", named.join(", ")), "rules"),
        ];
        for (_, what, word) in kept.into_iter().filter(|(is_kept, ..)| *is_kept) {
            terminal::note(format!("This conversation keeps {what}, until you add --lift {word}."));
        }
        let policy = policy.stopping(&rules)?;
        Ok(if self.plan { policy.in_mode(Mode::Plan) } else { policy })
    }
}
