//! Rules that name a tool: `word_count`, or `mcp__server__tool` for a tool of another program.
//!
//! A name such as `mcp__a__b__c` cannot be split: it may be server `a` or server `a__b`. So a rule
//! is compared with the server and the tool that the effect states, and the name is never parsed.
//! Nor is it ever made here: however a host renames a tool, the act comes with that name.

use anyhow::{Result, ensure};

use crate::act::{Act, Kind};
use crate::shell::Match;
use crate::wildcard::{exactly, loosely};

/// How Claude Code begins the name of a plugin's server: `mcp__plugin_{plugin}_{server}`.
pub(crate) const FROM_A_PLUGIN: &str = "mcp__plugin_";

#[derive(Clone)]
pub(crate) struct ToolName {
    /// `*` is any text.
    name: String,
    /// What is in the brackets of `mcp__server(tool)` or `mcp__server__tool(parameter:value)`.
    detail: Option<String>,
}

impl ToolName {
    pub(crate) fn new(name: &str, detail: Option<&str>) -> Result<Self> {
        ensure!(name.len() <= 1024, "the name is over the limit of 1024 bytes");
        let new = Self { name: name.into(), detail: detail.map(Into::into) };
        ensure!(
            new.may_be_about_arguments() || !new.has_starred_pair(),
            "write it as mcp__server__tool"
        );
        Ok(new)
    }

    pub(crate) fn check_fit_to_allow(&self) -> Result<()> {
        ensure!(!self.has_starred_pair(), "write it as mcp__server__tool");
        ensure!(
            !is_open_ended(&self.name),
            "it would allow tools that you have not seen; name the tool or server"
        );
        Ok(())
    }

    pub(crate) fn allows(&self, act: &Act) -> bool {
        match (&self.detail, &act.kind) {
            (None, _) if act.tool.as_ref() == Some(&self.name) => true,
            (None, Kind::Remote { server, tool }) => covers(&self.name, server, tool, exactly),
            (Some(_), Kind::Remote { server, tool }) => self.is_pair(server, tool, exactly),
            _ => false,
        }
    }

    pub(crate) fn catches(&self, act: &Act) -> Match {
        let by_name = |name: &str| act.tool.as_ref().is_some_and(|tool| exactly(name, tool));
        let Kind::Remote { server, tool } = &act.kind else {
            return if self.detail.is_none() && by_name(&self.name) {
                Match::Yes
            } else {
                Match::No
            };
        };
        let is_named = self.meanings().iter().any(|name| {
            let fits_in_full = loosely(name, &format!("mcp__{server}__{tool}"));
            // `mcp__a__*` fits the names of the server `a__b` too, but is not meant for them.
            match fits_in_full && name.contains('*') {
                true => is_open_ended(name) || covers(name, server, tool, loosely),
                false => by_name(name) || covers(name, server, tool, loosely),
            }
        });
        match self.detail.as_deref() {
            None | Some("*") if is_named => Match::Yes,
            Some(_) if self.is_pair(server, tool, loosely) => Match::Yes,
            // An effect does not say what a server's tool is given.
            Some(_) if is_named && self.may_be_about_arguments() => Match::Maybe,
            _ => Match::No,
        }
    }

    /// An effect does not say which plugin a server came from, and the plugin's name may end at any
    /// `_`. So a rule for one plugin's `db` stops every server that is called `db`.
    fn meanings(&self) -> Vec<String> {
        let mut names = vec![self.name.clone()];
        names.extend(self.name.strip_suffix("__").map(String::from));
        if let Some(rest) = self.name.strip_prefix(FROM_A_PLUGIN) {
            let both = rest.split("__").next().unwrap_or_default();
            let cuts = both.match_indices(['_', '*']).map(|(at, cut)| at + usize::from(cut == "_"));
            names.extend(cuts.map(|at| format!("mcp__{}", &rest[at..])));
        }
        names
    }

    fn is_pair(&self, server: &str, tool: &str, fits: Fits) -> bool {
        after_server(&self.name, server, fits) == Some("")
            && self.detail.as_ref().is_some_and(|detail| fits(detail, tool))
    }

    fn has_starred_pair(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| detail.contains('*') || self.name.contains('*'))
    }

    fn may_be_about_arguments(&self) -> bool {
        self.detail
            .as_ref()
            .is_some_and(|it| it.contains(':') || self.name.matches("__").count() > 1)
    }
}

/// Compares a pattern with a name.
type Fits = fn(&str, &str) -> bool;

fn covers(name: &str, server: &str, tool: &str, fits: Fits) -> bool {
    match after_server(name, server, fits) {
        Some("") => true,
        rest => rest.and_then(|rest| rest.strip_prefix("__")).is_some_and(|rest| fits(rest, tool)),
    }
}

/// What follows `mcp__server`, if the name begins with that.
fn after_server<'a>(name: &'a str, server: &str, fits: Fits) -> Option<&'a str> {
    let rest = name.strip_prefix("mcp__")?;
    let length = rest.chars().take(server.chars().count()).map(char::len_utf8).sum();
    let (written, rest) = rest.split_at(length);
    (written == server || !written.contains('*') && fits(written, server)).then_some(rest)
}

/// Whether a star comes before the server is named, as in `*` and `mcp__*`.
fn is_open_ended(name: &str) -> bool {
    let names_server = |start: &str| start.strip_prefix("mcp__").is_some_and(|s| s.contains("__"));
    name.split_once('*').is_some_and(|(start, _)| !names_server(start))
}

/// The tool's name, unless that could also be read as another server's tool.
pub(crate) fn narrowest(name: &str, server: &str, tool: &str) -> String {
    let pair = format!("{server}__{tool}");
    match name.strip_prefix("mcp__") == Some(&pair) && pair.find("__") != pair.rfind("__") {
        true => format!("mcp__{server}({tool})"),
        false => name.into(),
    }
}
