//! One rule, such as `Bash(git status *)`, `Read(.env)`, `Edit(src/**)` or the name of a tool.
//!
//! A rule is read strictly when it allows, and generously when it stops. Either way, a mistake of
//! ours ends in a question or a refusal, and not in a call that nobody wanted.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shell::{Match, Pattern};

use crate::act::{Act, Kind, QUOTED_BYTES};
use crate::glob::Glob;
use crate::tool_names::{self, ToolName};

/// Other hosts' tools. Settings that are shared with those hosts have rules for them.
const NOT_OURS: &str = "Agent Glob Grep LS NotebookEdit NotebookRead PowerShell Skill SlashCommand \
    Task TodoWrite WebFetch WebSearch";

/// One permission rule. Its paths are relative to `root`, the workspace, except that a single
/// leading `/` means `source`, the folder that the rule came from.
#[derive(Clone)]
pub struct Rule {
    /// The rule as written, and where if that was in a file.
    label: String,
    /// `None` for `Bash`, `Read` and `Edit`, which are about an effect, whichever tool has it.
    tool: Option<ToolName>,
    scope: Scope,
}

#[derive(Clone)]
enum Scope {
    Everything,
    Commands(Option<Pattern>),
    Reads(Option<Glob>),
    Writes(Option<Glob>),
    OtherHost,
    Misspelt,
}

impl Rule {
    /// Reads a deny or ask rule.
    pub fn to_stop(text: &str, root: &Path, source: &Path) -> Result<Self> {
        Self::parse(text, root, source).with_context(|| cannot_use(text))
    }

    /// Reads an allow rule. Some rules make sense only for stopping things.
    pub fn to_allow(text: &str, root: &Path, source: &Path) -> Result<Self> {
        let rule = Self::parse(text, root, source).and_then(Self::fit_to_allow);
        rule.with_context(|| cannot_use(text))
    }

    /// The text of a rule that allows `act`, and as little else as it can.
    pub fn narrowest(act: &Act, root: &Path) -> Option<String> {
        Some(match &act.kind {
            Kind::Read(file) => format!("Read({})", Glob::narrowest(&file.path, root)),
            Kind::Write(file) => format!("Edit({})", Glob::narrowest(&file.path, root)),
            Kind::Run(command) => format!("Bash({})", Pattern::narrowest(command)),
            Kind::Line(_) => "Bash".into(),
            Kind::Remote { server, tool } => {
                tool_names::narrowest(act.tool.as_ref()?, server, tool)
            }
            Kind::Compute | Kind::Unknown => act.tool.clone()?,
            Kind::Unclear(_) => return None,
        })
    }

    /// What to tell the user, if this rule can never match and is no other host's either.
    pub fn warning(&self) -> Option<String> {
        let name = self.label.split(' ').next().unwrap_or_default();
        let is_known = NOT_OURS.split(' ').any(|tool| tool == name) || name.contains('*');
        if matches!(self.scope, Scope::Everything)
            && name.starts_with(char::is_uppercase)
            && !is_known
        {
            return Some(format!(
                "The rule {self} fits only a tool of that very name. Did you mean Bash, Read or Edit?"
            ));
        }
        let advice = "Only Bash, Read, Edit and the native tools take a pattern.";
        matches!(self.scope, Scope::Misspelt)
            .then(|| format!("The rule {self} does nothing. {advice}"))
    }

    pub(crate) fn found_in(self, file: &str) -> Self {
        Self { label: format!("{} in {file}", self.label), ..self }
    }

    fn parse(text: &str, root: &Path, source: &Path) -> Result<Self> {
        let text = text.trim();
        let (name, detail) = match text.split_once('(') {
            Some((name, rest)) => {
                (name, Some(rest.strip_suffix(')').context("it must end in `)`")?))
            }
            None => (text, None),
        };
        ensure!(
            !name.is_empty() && !name.contains([' ', ',', ')']),
            "it must be one tool's name, or have the form Bash(git status *) or Read(.env)"
        );
        // `Read(a), Read(b)` as one rule would parse, and match nothing.
        let is_list = detail.is_some_and(|detail| {
            ["Bash(", "Read(", "Edit(", "Write("].iter().any(|next| {
                detail
                    .split_once(next)
                    .is_some_and(|(before, _)| before.trim_end_matches([' ', ',']).ends_with(')'))
            })
        });
        ensure!(!is_list, "it holds several rules; give each by itself");
        ensure!(detail.is_none_or(|detail| !detail.trim().is_empty()), "its brackets are empty");

        let glob = || detail.map(|detail| Glob::new(detail, root, source)).transpose();
        let named = || ToolName::new(name).map(Some);
        let (tool, scope) = match (name, detail) {
            ("Bash" | "bash", _) => (None, Scope::Commands(detail.map(Pattern::new))),
            ("Read", _) => (None, Scope::Reads(glob()?)),
            ("Edit" | "Write" | "MultiEdit", _) => (None, Scope::Writes(glob()?)),
            (_, None) => (named()?, Scope::Everything),
            ("read_file", _) => (named()?, Scope::Reads(glob()?)),
            ("write_file" | "edit_file", _) => (named()?, Scope::Writes(glob()?)),
            (_, Some(tool)) if name.starts_with("mcp__") => {
                (Some(ToolName::pair(name, tool)?), Scope::Everything)
            }
            _ if NOT_OURS.split(' ').any(|tool| tool == name) => (None, Scope::OtherHost),
            _ => (None, Scope::Misspelt),
        };
        Ok(Self { label: text.into(), tool, scope })
    }

    fn fit_to_allow(self) -> Result<Self> {
        if matches!(&self.scope, Scope::Commands(Some(pattern)) if pattern.spans_commands()) {
            bail!("each command in a line is judged by itself, so give each a rule of its own");
        }
        let open_ended = self.tool.as_ref().is_some_and(ToolName::is_open_ended);
        ensure!(
            !open_ended,
            "it would allow tools that you have not seen; name the tool or server"
        );
        Ok(self)
    }

    /// For allow rules: is the act certainly within this rule?
    pub fn allows(&self, act: &Act) -> bool {
        self.tool.as_ref().is_none_or(|tool| tool.allows(act))
            && match (&self.scope, &act.kind) {
                (Scope::Everything, _) | (Scope::Commands(None), Kind::Run(_) | Kind::Line(_)) => {
                    true
                }
                (Scope::Commands(Some(pattern)), Kind::Run(command)) => pattern.allows(command),
                (Scope::Commands(Some(pattern)), Kind::Line(_)) => pattern.is_everything(),
                (Scope::Reads(glob), Kind::Read(file))
                | (Scope::Writes(glob), Kind::Write(file)) => {
                    glob.as_ref().is_none_or(|glob| glob.allows(&file.path))
                }
                _ => false,
            }
    }

    /// For deny and ask rules: is the act within this rule, or might it be?
    pub fn catches(&self, act: &Act) -> Match {
        let caught = self.tool.as_ref().is_none_or(|tool| tool.catches(act))
            && match (&self.scope, &act.kind) {
                (Scope::Everything, _) | (Scope::Commands(None), Kind::Line(_)) => true,
                (Scope::Commands(Some(pattern)), Kind::Run(command)) => {
                    return pattern.catches(command);
                }
                (Scope::Commands(Some(pattern)), Kind::Line(line)) => pattern.appears_in(line),
                (Scope::Reads(glob), Kind::Read(file))
                | (Scope::Writes(glob), Kind::Write(file)) => {
                    glob.as_ref().is_none_or(|glob| glob.catches(&file.path))
                }
                _ => false,
            };
        if caught { Match::Yes } else { Match::No }
    }
}

fn cannot_use(text: &str) -> String {
    format!("cannot use the rule `{}`", disk::clip(text, QUOTED_BYTES))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&disk::clip(&self.label, QUOTED_BYTES))
    }
}
