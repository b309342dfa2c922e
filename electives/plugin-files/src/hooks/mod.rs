//! Hooks, as Claude Code's settings files and plugins declare them. Nothing here runs one.
//!
//! - `files.rs`: which files may have hooks.
//! - `read.rs`: from one file to its hooks.
//! - `matcher.rs`: which tools a hook is for.

mod files;
mod matcher;
mod read;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use crate::Owner;
use crate::front_matter::plain;
pub use files::{find, of_plugin, places_to_protect, servers_of_plugins};
pub use matcher::{Matcher, rules_in};

/// A kind of moment at which hooks run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A conversation begins.
    SessionStart,
    /// The user has said something, and the model has not yet heard it.
    UserPromptSubmit,
    /// A call is on its way to the gate.
    PreToolUse,
    /// A call has worked.
    PostToolUse,
    /// A call has run, and failed.
    PostToolUseFailure,
    /// The model has answered.
    Stop,
}

impl Event {
    const ALL: [Self; 6] = [
        Self::SessionStart,
        Self::UserPromptSubmit,
        Self::PreToolUse,
        Self::PostToolUse,
        Self::PostToolUseFailure,
        Self::Stop,
    ];

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|event| plain(&event.to_string()) == plain(name.trim()))
    }

    fn is_about_a_call(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PostToolUse | Self::PostToolUseFailure)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a hook's author wants done if it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    /// Go on without it, even if it never ran.
    Continue,
    /// Take that as a block.
    Block,
}

/// One command, and when to run it.
#[derive(Clone, Debug)]
pub struct Hook {
    /// Its file and line. Messages never quote its command, which may hold a secret.
    pub at: String,
    /// Whose it is.
    pub owner: Owner,
    /// The folder that it runs in, and that the paths of its rules start from.
    pub folder: PathBuf,
    /// Why it cannot be run. Only a guard is kept for all that, so that its calls ask.
    pub cannot_run: Option<String>,
    /// When it runs.
    pub event: Event,
    /// For which tools, or which ways of starting.
    pub matcher: Matcher,
    /// `if`: a permission rule that the call must fit as well.
    pub only_if: Option<String>,
    /// A shell line or, with `args`, a program.
    pub command: String,
    /// If there are any, even none, no shell is used.
    pub args: Option<Vec<String>>,
    /// What `${NAME}` stands for. These are also in its environment.
    pub variables: Vec<(&'static str, PathBuf)>,
    /// How long it may take.
    pub timeout: Duration,
    /// `onFailure`, if it is given.
    pub on_failure: Option<OnFailure>,
    /// What to show while it runs.
    pub status_message: Option<String>,
}

/// What one file says about hooks.
#[derive(Clone, Debug)]
pub struct HookFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whose it is.
    pub owner: Owner,
    /// All that it says about hooks, as written: what a user would be agreeing to.
    pub terms: Value,
    /// Its hooks, in the order written.
    pub hooks: Vec<Hook>,
    /// `disableAllHooks`.
    pub disables_all: bool,
    /// What is left out, or will not do what it seems to.
    pub warnings: Vec<String>,
}
